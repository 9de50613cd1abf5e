#include "geometry/tetrahedra.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/error.hpp"

namespace kerma {

bool sort_face(FaceNodes& nodes) {
  const bool odd = ((nodes[0] > nodes[1]) != (nodes[0] > nodes[2])) != (nodes[1] > nodes[2]);
  const std::uint32_t least = std::min({nodes[0], nodes[1], nodes[2]}),
                      most = std::max({nodes[0], nodes[1], nodes[2]});
  nodes = {least, nodes[0] ^ nodes[1] ^ nodes[2] ^ least ^ most, most};
  return odd;
}

Bounds box_of(const Triangle& triangle) {
  Bounds box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min({triangle[0][axis], triangle[1][axis], triangle[2][axis]});
    box.high[axis] = std::max({triangle[0][axis], triangle[1][axis], triangle[2][axis]});
  }
  return box;
}

Tetrahedra::Tetrahedra(std::vector<Vec3d> nodes, std::vector<Element> elements, std::uint32_t first_number)
    : nodes_(std::move(nodes)), elements_(std::move(elements)), first_number_(first_number) {
  measure();
  match_faces();
  orient();
}

void Tetrahedra::fail(std::uint32_t element, const std::string& fault) const {
  throw InputError(name_of(element) + " " + fault);
}

double Tetrahedra::volume_mm3(std::uint32_t element) const {
  const auto edge = [&](std::size_t i) {
    return nodes_[elements_[element][i]] - nodes_[elements_[element][0]];
  };
  return dot(cross(edge(1), edge(2)), edge(3)) / 6;
}

double Tetrahedra::thickness_mm(std::uint32_t element) const {
  double largest_mm2 = 0;
  for (std::uint32_t face = 4 * element; face < 4 * element + 4; ++face) {
    const Triangle points = corners(face);
    largest_mm2 = std::max(largest_mm2, norm(cross(points[1] - points[0], points[2] - points[0])) / 2);
  }
  return largest_mm2 > 0 ? 3 * volume_mm3(element) / largest_mm2 : 0;
}

Bounds Tetrahedra::box_of_element(std::uint32_t element) const {
  return box_of(corners(4 * element)).joined(box_of(corners(4 * element + 1)));
}

FaceNodes Tetrahedra::nodes_of(std::uint32_t face) const {
  constexpr std::array<FaceNodes, 4> kOutward = {{{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};
  const Element& element = elements_[face / 4];
  const FaceNodes& places = kOutward[face % 4];
  return {element[places[0]], element[places[1]], element[places[2]]};
}

Triangle Tetrahedra::corners(std::uint32_t face) const {
  const FaceNodes nodes = nodes_of(face);
  return {nodes_[nodes[0]], nodes_[nodes[1]], nodes_[nodes[2]]};
}

// Checks each element's nodes, and finds the box around those that are used.
void Tetrahedra::measure() {
  if (elements_.empty()) throw InputError("it has no tetrahedra");
  std::vector<bool> is_used(nodes_.size());
  for (std::uint32_t i = 0; i < elements_.size(); ++i) {
    for (const std::uint32_t node : elements_[i]) {
      if (node >= nodes_.size()) fail(i, "names a node that the mesh does not have");
      if (std::ranges::count(elements_[i], node) > 1) fail(i, "has one node twice");
      is_used[node] = true;
    }
  }
  bounds_ = box_of_element(0);
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (is_used[node]) bounds_ = bounds_.joined({nodes_[node], nodes_[node]});
  }
  if (std::min({bounds_.size().x, bounds_.size().y, bounds_.size().z}) < 1e-6) throw InputError("it is flat");
}

// The faces are grouped by their lowest node, so that only the few of each group need sorting.
void Tetrahedra::match_faces() {
  const auto faces = static_cast<std::uint32_t>(4 * elements_.size());
  std::vector<std::uint32_t> starts(nodes_.size() + 1), grouped(faces);
  for (std::uint32_t face = 0; face < faces; ++face) ++starts[std::ranges::min(nodes_of(face))];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t face = 0; face < faces; ++face)
    grouped[--starts[std::ranges::min(nodes_of(face))]] = face;
  matches_.assign(faces, kNoFace);
  std::uint32_t crowded = kNoFace;
#pragma omp parallel reduction(min : crowded)
  {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> group;
#pragma omp for schedule(dynamic, 4096)
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      group.clear();
      for (std::uint32_t i = starts[node]; i < starts[node + 1]; ++i) {
        FaceNodes sorted = nodes_of(grouped[i]);
        sort_face(sorted);
        group.emplace_back(std::uint64_t{sorted[1]} << 32 | sorted[2], grouped[i]);
      }
      std::ranges::sort(group);
      for (std::size_t i = 1; i < group.size(); ++i) {
        if (group[i].first != group[i - 1].first) continue;
        if (matches_[group[i - 1].second] != kNoFace) crowded = std::min(crowded, group[i].second);
        matches_[group[i].second] = group[i - 1].second;
        matches_[group[i - 1].second] = group[i].second;
      }
    }
  }
  if (crowded != kNoFace) fail(crowded / 4, "has a face that two other elements have too");
}

// The sign of a very flat element's volume is only rounding. So each element takes its orientation from its
// neighbours, and each connected part of the mesh is oriented so that its whole volume is positive.
std::vector<bool> Tetrahedra::reversed_elements() const {
  // Bit i says whether the neighbour beyond face i lists its nodes in the opposite sense.
  std::vector<std::uint8_t> opposed(elements_.size());
  std::vector<float> volumes(elements_.size());
  const auto is_odd = [&](std::uint32_t face) {
    FaceNodes nodes = nodes_of(face);
    return sort_face(nodes);
  };
#pragma omp parallel for
  for (std::uint32_t element = 0; element < elements_.size(); ++element) {
    volumes[element] = static_cast<float>(volume_mm3(element));
    for (std::uint32_t i = 0, face = 4 * element; i < 4; ++i, ++face) {
      if (matches_[face] != kNoFace && is_odd(face) == is_odd(matches_[face]))
        opposed[element] |= static_cast<std::uint8_t>(1U << i);
    }
  }
  std::vector<bool> is_reached(elements_.size()), is_reversed(elements_.size());
  for (std::uint32_t seed = 0; seed < elements_.size(); ++seed) {
    if (is_reached[seed]) continue;
    is_reached[seed] = true;
    std::vector<std::uint32_t> part = {seed};
    double volume = 0;
    for (std::size_t next = 0; next < part.size(); ++next) {
      const std::uint32_t element = part[next];
      volume += is_reversed[element] ? -volumes[element] : volumes[element];
      for (std::uint32_t i = 0; i < 4; ++i) {
        if (matches_[4 * element + i] == kNoFace) continue;
        const std::uint32_t other = matches_[4 * element + i] / 4;
        const bool reverses = is_reversed[element] != ((opposed[element] >> i & 1) != 0);
        if (is_reached[other] && is_reversed[other] != reverses)
          fail(element, "is joined to its neighbours with a twist");
        if (!is_reached[other]) part.push_back(other);
        is_reached[other] = true;
        is_reversed[other] = reverses;
      }
    }
    if (volume >= 0) continue;
    for (const std::uint32_t element : part) is_reversed[element].flip();
  }
  return is_reversed;
}

void Tetrahedra::orient() {
  const std::vector<bool> is_reversed = reversed_elements();
  const double tolerance = tolerance_mm();
  std::uint32_t inverted = kNoFace;
#pragma omp parallel for reduction(min : inverted)
  for (std::uint32_t element = 0; element < elements_.size(); ++element) {
    const std::span<std::uint32_t> own = std::span(matches_).subspan(std::size_t{4} * element, 4);
    // An element is reversed by exchanging its first two nodes, and with them its first two faces.
    if (is_reversed[element]) {
      std::swap(elements_[element][0], elements_[element][1]);
      std::swap(own[0], own[1]);
    }
    for (std::uint32_t& match : own) {
      if (match != kNoFace && match % 4 < 2 && is_reversed[match / 4]) match ^= 1;
    }
    const double volume = volume_mm3(element);
    if (volume < 0 && volume < -10 * tolerance * std::pow(norm(box_of_element(element).size()), 2))
      inverted = std::min(inverted, element);
  }
  if (inverted != kNoFace) fail(inverted, "is inside out, and overlaps its neighbours");
}

}  // namespace kerma
