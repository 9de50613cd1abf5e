#include "transport/coarse_body.hpp"

#include <algorithm>

#include "geometry/density_code.hpp"

namespace kerma {
namespace {

// At most this many voxels are looked at, which still finds an organ as small as the lens of the eye.
constexpr std::uint64_t kMostSamples = 1U << 24;

}  // namespace

std::vector<CoarseBody::Portion> CoarseBody::portions_of(const Geometry& grid, const Contents& contents,
                                                         const Blocks& blocks) {
  const GridFrame& frame = grid.frame();
  const Vec3u stride = Blocks::of(frame, kMostSamples).size(), size = blocks.size();
  std::vector<std::vector<Portion>> by_block(blocks.count());
#pragma omp parallel for schedule(dynamic, 64)
  for (std::uint32_t block = 0; block < by_block.size(); ++block) {
    const Vec3u low = size * Vec3u{block % blocks.shape.x, block / blocks.shape.x % blocks.shape.y,
                                   block / blocks.shape.x / blocks.shape.y};
    const Vec3u high = {std::min(low.x + size.x, frame.shape.x), std::min(low.y + size.y, frame.shape.y),
                        std::min(low.z + size.z, frame.shape.z)};
    std::vector<Portion>& found = by_block[block];
    for (Vec3u at = low; at.z < high.z; at.z += stride.z) {
      for (at.y = low.y; at.y < high.y; at.y += stride.y) {
        for (at.x = low.x; at.x < high.x; at.x += stride.x) {
          const std::uint32_t label = row(grid.label(at));
          auto portion = std::ranges::find(found, label, &Portion::label);
          if (portion == found.end()) portion = found.insert(portion, {block, label, 0});
          portion->density_g_cm3 += grid.densities().empty() ? contents.media[label].density_g_cm3
                                                             : density_of(grid.densities()[frame.index(at)]);
        }
      }
    }
  }
  const Vec3f counts = (size / stride).as<float>();
  std::vector<Portion> portions;
  for (const std::vector<Portion>& found : by_block)
    portions.insert(portions.end(), found.begin(), found.end());
  for (Portion& portion : portions) portion.density_g_cm3 /= counts.x * counts.y * counts.z;
  return portions;
}

CoarseBody::CoarseBody(const Geometry& grid, const Contents& contents, const CrossSectionView& sections,
                       const Blocks& blocks, const EnergyNodes& nodes)
    : grid_(grid.view()),
      blocks_(blocks),
      step_mm_(static_cast<float>(norm(blocks.size_mm(grid.frame())) / 4)),
      portions_(portions_of(grid, contents, blocks)),
      matter_{blocks.shape, blocks.size_mm(grid.frame()).as<float>(), nodes, {}, {}} {
  for (std::uint32_t node = 0; node < EnergyNodes::kCount; ++node) {
    const float energy_keV = math::max(1, nodes.energy_keV(node));
    const std::uint32_t bin = sections.bins.find(energy_keV);
    for (const Medium& medium : contents.media)
      kerma_keV_.at(node).push_back(energy_keV *
                                    sections.attenuation(medium.material, bin).absorption(energy_keV));
    matter_.removal.at(node).resize(blocks.count());
    matter_.compton.at(node).resize(blocks.count());
    for (const Portion& portion : portions_) {
      const MaterialIndex material = contents.media[portion.label].material;
      const float total = portion.density_g_cm3 * sections.attenuation(material, bin).total(energy_keV);
      const Branching shares = sections.branchings[row(material) * sections.bins.count + bin];
      matter_.removal.at(node)[portion.block] += total * shares.inelastic(energy_keV);
      matter_.compton.at(node)[portion.block] +=
          total * math::max(0, shares.inelastic(energy_keV) - shares.photoelectric(energy_keV));
    }
  }
}

std::vector<double> CoarseBody::energy_by_label(const ByNode<Moments>& fluence) const {
  std::vector<double> energies(kerma_keV_.front().size());
  for (std::size_t node = 0; node < fluence.size(); ++node) {
    for (const Portion& portion : portions_)
      energies[portion.label] += double{fluence.at(node)[portion.block][0]} * portion.density_g_cm3 *
                                 kerma_keV_.at(node)[portion.label];
  }
  return energies;
}

ByNode<float> CoarseBody::response_of(const std::vector<double>& weights) const {
  ByNode<float> response;
  for (std::size_t node = 0; node < response.size(); ++node) {
    response.at(node).resize(matter_.blocks());
    for (const Portion& portion : portions_)
      response.at(node)[portion.block] += static_cast<float>(weights[portion.label]) * portion.density_g_cm3 *
                                          kerma_keV_.at(node)[portion.label];
  }
  return response;
}

}  // namespace kerma
