#include "study/optical/interfaces.hpp"

#include <fmt/format.h>

#include <map>

namespace kerma::optical {
namespace {

constexpr std::size_t kMostInnerFaces = 1U << 24, kMostDirections = 4096;

// Calls visit(key, from, to) for each side of each face between two regions of tissue, in rising order of
// key.
template <class Visit>
void for_each_inner_face(const Geometry& geometry, Visit visit) {
  const Span<std::uint16_t> regions = geometry.regions();
  for (std::uint32_t key = 0; key < kSides * regions.size; ++key) {
    const std::uint16_t from = regions[key / kSides];
    if (from == kOutside) continue;
    const auto to = static_cast<std::uint16_t>(geometry.region_beyond(key));
    if (to != from && to != kOutside) visit(key, from, to);
  }
}

}  // namespace

Interfaces read_interfaces(Node list, const Geometry& geometry, const Media& media) {
  constexpr std::uint32_t kUnscored = ~0U;
  std::map<std::pair<std::uint16_t, std::uint16_t>, std::uint32_t> touching;
  for_each_inner_face(geometry, [&](std::uint32_t /*key*/, std::uint16_t from, std::uint16_t to) {
    touching[{from, to}] = kUnscored;
  });
  Interfaces interfaces;
  for (Node item : list.one_or_more()) {
    const std::uint16_t first = read_region(item.is_list() ? item.items(2)[0] : item, media);
    const std::uint32_t second = item.is_list() ? read_region(item.items(2)[1], media) : kOutside;
    bool has_faces = false;
    for (auto& [pair, direction] : touching) {
      if (pair.first != first || (second != kOutside && pair.second != second)) continue;
      has_faces = true;
      if (direction != kUnscored) continue;
      direction = static_cast<std::uint32_t>(interfaces.directions.size());
      touching.at({pair.second, first}) = direction + 1;
      interfaces.directions.insert(interfaces.directions.end(), {{first, pair.second}, {pair.second, first}});
    }
    if (!has_faces)
      item.fail(item.is_list() ? "these two media share no face" : "this medium touches no other");
  }
  if (interfaces.directions.size() > kMostDirections)
    list.fail(fmt::format("more than {} pairs of media", kMostDirections / 2));
  for_each_inner_face(geometry, [&](std::uint32_t key, std::uint16_t from, std::uint16_t to) {
    if (const std::uint32_t direction = touching.at({from, to}); direction != kUnscored)
      interfaces.faces.push_back({key, direction});
    if (interfaces.faces.size() > kMostInnerFaces)
      list.fail(fmt::format("the interfaces have more than {} faces", kMostInnerFaces / 2));
  });
  return interfaces;
}

}  // namespace kerma::optical
