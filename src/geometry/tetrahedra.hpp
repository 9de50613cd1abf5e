// The nodes and elements of a mesh of tetrahedra, checked, oriented and matched face to face.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace kerma {

inline constexpr std::uint32_t kMaxElements = 1U << 24;

using Element = std::array<std::uint32_t, 4>;
using FaceNodes = std::array<std::uint32_t, 3>;
using Triangle = std::array<Vec3d, 3>;

// Sorts a face's nodes, and returns whether sorting reversed the face's orientation.
bool sort_face(FaceNodes& nodes);

Bounds box_of(const Triangle& triangle);

// Face 4 e + i lies opposite node i of element e.
class Tetrahedra {
 public:
  static constexpr std::uint32_t kNoFace = ~0U;

  // An element's nodes may be in any order. Throws InputError if the mesh is broken. Messages number the
  // elements from `first_number`, as their file does.
  Tetrahedra(std::vector<Vec3d> nodes, std::vector<Element> elements, std::uint32_t first_number = 1);

  const std::vector<Vec3d>& nodes() const { return nodes_; }
  // Each element's nodes are in the order that gives it a positive volume.
  const std::vector<Element>& elements() const { return elements_; }
  const Bounds& bounds() const { return bounds_; }
  // Returns a few times the rounding error that a coordinate has as a float.
  double tolerance_mm() const { return 2e-7 * norm(bounds_.size()) + 4e-8 * norm(bounds_.centre()); }

  double volume_mm3(std::uint32_t element) const;
  // Returns the element's least height, which is that over its largest face.
  double thickness_mm(std::uint32_t element) const;
  Bounds box_of_element(std::uint32_t element) const;
  // These two return a face's corners, anticlockwise as seen from outside the element.
  FaceNodes nodes_of(std::uint32_t face) const;
  Triangle corners(std::uint32_t face) const;
  // Returns the same face as the neighbouring element has it, or kNoFace on the mesh's surface.
  std::uint32_t other_side(std::uint32_t face) const { return matches_[face]; }

  std::string name_of(std::uint32_t element) const {
    return "element " + std::to_string(element + first_number_);
  }
  [[noreturn]] void fail(std::uint32_t element, const std::string& fault) const;

 private:
  void measure();
  void match_faces();
  std::vector<bool> reversed_elements() const;
  void orient();

  std::vector<Vec3d> nodes_;
  std::vector<Element> elements_;
  std::uint32_t first_number_;
  Bounds bounds_;
  std::vector<std::uint32_t> matches_;
};

}  // namespace kerma
