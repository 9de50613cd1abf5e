#include "study/optical/problem.hpp"

#include "engine/cpu_executor.hpp"

namespace kerma::optical {
namespace {

constexpr double kLightMmPerNs = 299.792458;

// Returns a typical length for the cells of each region. It is the cube root of their mean volume or, for
// layers, their mean thickness.
std::vector<double> cell_sizes_mm(const Geometry& geometry, std::size_t regions) {
  std::vector<double> sizes(regions), counts(regions);
  const Span<std::uint16_t> by_cell = geometry.regions();
  for (std::uint32_t cell = 0; cell < by_cell.size; ++cell) {
    sizes[by_cell[cell]] += geometry.volume_mm3(cell);
    ++counts[by_cell[cell]];
  }
  const double power = geometry.is_layered() ? 1 : 1.0 / 3;
  for (std::size_t region = 0; region < regions; ++region)
    sizes[region] = sizes[region] > 0 ? std::pow(sizes[region] / counts[region], power) : 1;
  return sizes;
}

}  // namespace

Problem::Problem(Protocol protocol)
    : protocol_(std::move(protocol)),
      by_power_(make_alias_table(protocol_.sources.powers)),
      surface_(protocol_.geometry->surface()) {
  const bool fresnel = protocol_.boundary.fresnel;
  // Region 0 is the outside, which neither absorbs nor scatters.
  media_.push_back({0, 0, 1, 0});
  deflections_.push_back({0, fresnel ? static_cast<float>(protocol_.boundary.outside_n) : 1});
  const std::vector<double> sizes_mm = cell_sizes_mm(*protocol_.geometry, protocol_.media.tissues.size() + 1);
  for (const Tissue& tissue : protocol_.media.tissues) {
    // Path lengths are tallied as integers. Each medium's unit is scaled to the shorter of its absorption
    // length and the typical size of its cells.
    const double crossings_per_mm = std::max(tissue.mua_per_mm, 1 / sizes_mm[media_.size()]);
    const Vec3f optics = Vec3d{tissue.mua_per_mm, tissue.mus_per_mm, tissue.n}.as<float>();
    media_.push_back(
        {optics.x, optics.y, optics.z, static_cast<float>(kQuantaPerCrossing * crossings_per_mm)});
    deflections_.push_back({static_cast<float>(tissue.g), fresnel ? optics.z : 1});
  }
  inner_faces_ = protocol_.interfaces.faces;
  for (InnerFace& face : inner_faces_) face.bin += first_interface_bin();
}

std::uint32_t Problem::first_interface_bin() const {
  const std::uint32_t layered_cells =
      protocol_.geometry->is_layered() ? protocol_.geometry->regions().size : 0;
  return static_cast<std::uint32_t>(Fate::kCount) + static_cast<std::uint32_t>(media_.size() - 1) +
         layered_cells;
}

Job Problem::job() const {
  const ReflectanceImage& image = protocol_.image;
  const Cutoffs& cutoffs = protocol_.cutoffs;
  Tables tables;
  tables.media = Span(media_);
  tables.deflections = Span(deflections_);
  tables.sources = {Span(protocol_.sources.emitters), Span(by_power_)};
  tables.takes_specular = protocol_.boundary.specular;
  tables.roulette_below = static_cast<float>(cutoffs.roulette_below);
  tables.survival = static_cast<float>(cutoffs.survival);
  if (cutoffs.time_ns) tables.reach_mm = static_cast<float>(*cutoffs.time_ns * kLightMmPerNs);
  // Steps are limited so that the score of one step fits in 32 bits in every medium.
  tables.longest_step_mm = 0x1p29F / std::ranges::max(media_, {}, &Medium::quanta_per_mm).quanta_per_mm;
  tables.surface = Span(surface_);
  tables.first_face = protocol_.geometry->regions().size;
  tables.image_corner_mm = image.bounds.low.as<float>();
  tables.pixels_per_mm =
      Vec3d{image.columns / image.bounds.size().x, image.rows / image.bounds.size().y, 0}.as<float>();
  tables.columns = image.columns;
  tables.rows = image.rows;
  tables.inner_faces = Span(inner_faces_);
  tables.first_inner_face = tables.first_face + tables.surface.size + image.columns * image.rows;
  tables.cell_tally.cells = tables.first_inner_face + tables.inner_faces.size;
  tables.stream = protocol_.run.stream;
  const TallyShape shape = {
      first_interface_bin() + static_cast<std::uint32_t>(protocol_.interfaces.directions.size()),
      protocol_.run.batches};
  // A packet spends nearly all of its life in one phase, so the event-based schedule has nothing to gain, and
  // `auto` chooses the history-based one.
  return {tables, protocol_.geometry->space(), shape,
          protocol_.run.schedule == Schedule::kAuto ? Schedule::kHistory : protocol_.run.schedule};
}

std::unique_ptr<Executor> make_cpu_executor(const Job& job, int threads) {
  return make_executor<CpuExecutor>(job, threads);
}

}  // namespace kerma::optical
