// The geometry of a phantom of tetrahedra, which is tracked exactly, without voxels.
#pragma once

#include <functional>
#include <span>

#include "geometry/facet_index.hpp"
#include "geometry/geometry.hpp"

namespace kerma {

class ExactMesh final : public Geometry {
 public:
  // The surfaces must have a facet, and no label from `labels` on. Throws InputError as FacetIndex does.
  ExactMesh(LabelSurfaces surfaces, std::size_t labels);

  const LabelSurfaces& surfaces() const { return surfaces_; }
  const std::vector<std::optional<Bounds>>& label_bounds() const { return boxes_; }
  FacetView facet_view() const { return index_.view(); }
  std::size_t bytes() const;

  LabelIndex label_in(std::uint32_t cell, Vec3f position) const override {
    return index_.view().label(cell, position);
  }
  LabelIndex label(Vec3u cell) const override;
  std::vector<LabelIndex> labels_within(std::size_t cell) const override;
  const ExactMesh* as_mesh() const override { return this; }

  // Given three values for each label, this returns their exact means over each cell of one layer, with x
  // fastest.
  std::vector<Vec3d> means_in_layer(std::uint32_t z, const std::vector<Vec3d>& by_label) const;
  // Divides a line that lies within one cell into pieces of one label, and calls visit(label, length_mm) for
  // each.
  void divide(Vec3d from_mm, Vec3d to_mm, const std::function<void(LabelIndex, double)>& visit) const;

 private:
  std::span<const ListedFacet> facets_of(std::size_t cell) const;

  LabelSurfaces surfaces_;
  FacetIndex index_;
  std::vector<std::optional<Bounds>> boxes_;
};

}  // namespace kerma
