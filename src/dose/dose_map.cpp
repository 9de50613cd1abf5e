#include "dose/dose_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/huge_pages.hpp"
#include "core/units.hpp"
#include "dose/smooth_map.hpp"
#include "geometry/density_code.hpp"
#include "geometry/exact_mesh.hpp"
#include "physics/xray_data.hpp"
#include "result/estimates.hpp"

namespace kerma {
namespace {

// Noise in the air of a CT stays below this density, in g/cm3.
constexpr double kLightestTissue = 0.08;
// A voxel of less than this density, in g/cm3, holds vacuum, or only the rounding of a mesh's surface.
constexpr double kLeastMappedDensity = 1e-10;
constexpr const char* kSmoothMapNote =
    "The dose map is smoothed, and its errors include an estimate of the bias. The organs' doses are not "
    "smoothed.";
constexpr const char* kMapDoses = "map/dose_pGy_per_photon";
constexpr const char* kMapErrors = "map/rel_std_error";
constexpr const char* kMapVoxel = "map/voxel_mm";
constexpr const char* kMapOrigin = "map/first_centre_mm";

// Returns about the mass energy-absorption coefficient, in cm2/g. A Compton electron is given the share k /
// (1 + 2 k) of the energy, where k is the photon's energy in electron masses.
double rough_absorption(const Composition& material, double energy_keV) {
  const double recoil = energy_keV / (kElectronMassKeV + 2 * energy_keV);
  double sum = 0;
  for (const auto& [z, fraction] : material) {
    const xray::CrossSections sections = xray::cross_sections(z, energy_keV);
    sum += fraction * (sections.photoelectric + recoil * sections.compton);
  }
  return sum;
}

// Turns the sums of a run into slices of the raw map. Several threads may read slices at once.
class RawMap {
 public:
  RawMap(const PhantomData& phantom, const MapCells& cells, double mean_keV, const ResultData& result)
      : phantom_(phantom),
        array_(phantom.geometry->finest().frame()),
        grid_(phantom.geometry->finest().view()),
        cells_(cells),
        words_(result.restart.state.cells),
        histories_(static_cast<double>(std::accumulate(result.energy.histories.begin(),
                                                       result.energy.histories.end(), std::uint64_t{0}))),
        scale_(result.energy.quantum / histories_ / (array_.voxel_volume_mm3() / kMm3PerCm3) *
               kPicograyPerEvPerGram) {
    const double water = rough_absorption(composition_of_formula("H2O").value_or(Composition{}), mean_keV);
    for (const Composition& material : phantom.materials)
      coefficients_.push_back(
          {rough_absorption(material, mean_keV) / water, mass_attenuation(material, mean_keV) / kMmPerCm});
    for (const Label& label : phantom.labels) of_labels_.push_back(matter_of(label, label.density_g_cm3));
  }

  std::vector<RawVoxel> slice(std::uint32_t number) const {
    const std::size_t count = std::size_t{cells_.shape.x} * cells_.shape.y, first = number * count;
    struct Matter {
      double density = 0, absorption = 0, attenuation = 0, voxels = 0;
    };
    std::vector<Matter> sums(count);
    for (Vec3u at = {0, 0, number * cells_.voxels.z};
         at.z < std::min(array_.shape.z, (number + 1) * cells_.voxels.z); ++at.z) {
      const ExactMesh* mesh = phantom_.geometry->as_mesh();
      const std::vector<Vec3d> means =
          mesh != nullptr ? mesh->means_in_layer(at.z, of_labels_) : std::vector<Vec3d>();
      for (at.y = 0; at.y < array_.shape.y; ++at.y) {
        for (at.x = 0; at.x < array_.shape.x; ++at.x) {
          const Vec3d own = mesh != nullptr ? means[array_.index({at.x, at.y, 0})] : matter_in(at);
          Matter& sum = sums[cells_.holding(at) - first];
          sum = {sum.density + own.x, sum.absorption + own.y, sum.attenuation + own.z, sum.voxels + 1};
        }
      }
    }
    std::vector<RawVoxel> voxels(count);
    for (std::size_t i = 0; i < count; ++i) {
      const Matter& matter = sums[i];
      if (matter.density < kLeastMappedDensity) continue;
      CellSums cell;
      cell.add(words_, first + i);
      voxels[i] = {static_cast<float>(cell.sum * scale_ / matter.density), cell.rel_std_error(histories_),
                   static_cast<float>(matter.absorption / matter.density),
                   static_cast<float>(matter.attenuation / matter.voxels),
                   matter.density < kLightestTissue * matter.voxels};
    }
    return voxels;
  }

 private:
  // These are a material's energy absorption over water's, and its attenuation per mm at a density of 1
  // g/cm3.
  struct Coefficients {
    double absorption, attenuation;
  };

  // Returns the density, and that times each of the two coefficients.
  Vec3d matter_of(const Label& label, double density) const {
    const Coefficients& own = coefficients_[row(label.material)];
    return {density, density * own.absorption, density * own.attenuation};
  }

  Vec3d matter_in(Vec3u at) const {
    const auto voxel = static_cast<std::uint32_t>(array_.index(at));
    const std::uint32_t label = row(grid_.label(voxel));
    return grid_.densities.size == 0 ? of_labels_[label]
                                     : matter_of(phantom_.labels[label], density_of(grid_.densities[voxel]));
  }

  const PhantomData& phantom_;
  GridFrame array_;
  GridView grid_;
  MapCells cells_;
  const std::vector<std::uint64_t>& words_;
  double histories_, scale_;
  std::vector<Coefficients> coefficients_;
  std::vector<Vec3d> of_labels_;
};

// A map of the whole phantom must add up to each label's own tally. A larger voxel may hold several labels,
// so a coarser map is compared with the sum of them all.
void check_against_labels(const PhantomData& phantom, const MapCells& cells, const ResultData& result) {
  if (phantom.geometry->inset() != nullptr) return;
  const std::vector<std::uint64_t>& words = result.restart.state.cells;
  const GridView grid = phantom.geometry->view();
  const bool is_by_label = cells.voxels == Vec3u{1, 1, 1} && !phantom.geometry->is_exact();
  std::vector<Uint128> differences(phantom.labels.size());
#pragma omp parallel
  {
    std::vector<Uint128> own(differences.size());
#pragma omp for nowait
    for (std::size_t cell = 0; cell < words.size() / 2; ++cell)
      own[is_by_label ? row(grid.label(static_cast<std::uint32_t>(cell))) : 0] += words[2 * cell];
#pragma omp critical
    std::ranges::transform(differences, own, differences.begin(), std::plus{});
  }
  for (std::uint32_t label = 0; label < differences.size(); ++label) {
    for (std::uint32_t batch = 0; batch < result.energy.histories.size(); ++batch)
      differences[is_by_label ? label : 0] -= result.energy.quanta.at(label, batch);
  }
  for (const Uint128 difference : differences) KERMA_ASSERT(difference == 0);
}

}  // namespace

bool has_dose_map(const ResultData& result) { return result.find_array(kMapDoses) != nullptr; }

DoseMap dose_map(const ResultData& result) {
  const std::vector<float>&doses = result.values<float>(kMapDoses),
        &errors = result.values<float>(kMapErrors);
  const std::vector<double>&size = result.values<double>(kMapVoxel),
        &first = result.values<double>(kMapOrigin);
  const std::vector<std::size_t>& shape = result.find_array(kMapDoses)->shape;
  if (shape.size() != 3 || errors.size() != doses.size() || size.size() != 3 || first.size() != 3)
    throw InputError("the datasets of the result's map differ in shape");
  return {Vec3<std::size_t>{shape[2], shape[1], shape[0]}.as<std::uint32_t>(),
          {size[0], size[1], size[2]},
          {first[0], first[1], first[2]},
          doses,
          errors};
}

void add_dose_map(const PhantomData& phantom, const MapSettings& settings, double mean_keV,
                  ResultData& result) {
  check_against_labels(phantom, settings.cells, result);
  const GridFrame frame = settings.cells.frame_over(phantom.geometry->finest().frame());
  std::vector<float> doses = huge_page_vector<float>(frame.voxels()),
                     errors = huge_page_vector<float>(frame.voxels());
  const RawMap raw(phantom, settings.cells, mean_keV, result);
  if (settings.is_smooth) {
    smooth_map(
        frame, [&](std::uint32_t z) { return raw.slice(z); }, doses, errors);
    result.notes.emplace_back(kSmoothMapNote);
  } else {
#pragma omp parallel for schedule(dynamic)
    for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
      std::size_t index = frame.index({0, 0, z});
      for (const RawVoxel& voxel : raw.slice(z)) {
        doses[index] = voxel.dose;
        errors[index++] = voxel.rel_error;
      }
    }
  }
  const std::vector<std::size_t> shape = {frame.shape.z, frame.shape.y, frame.shape.x};
  const Vec3d first = frame.voxel_centre_mm({0, 0, 0});
  result.set({kMapDoses, shape, std::move(doses)});
  result.set({kMapErrors, shape, std::move(errors)});
  result.set({kMapVoxel, {3}, std::vector{frame.voxel_mm.x, frame.voxel_mm.y, frame.voxel_mm.z}});
  result.set({kMapOrigin, {3}, std::vector{first.x, first.y, first.z}});
}

void mix_dose_map(const ResultData& part, double share, ResultData& result) {
  const DoseMap added = dose_map(part);
  std::vector<float> doses(added.dose_pGy_per_photon.size()), errors = doses;
  const DoseMap earlier = has_dose_map(result) ? dose_map(result) : DoseMap{{}, {}, {}, doses, errors};
  for (std::size_t voxel = 0; voxel < doses.size(); ++voxel) {
    const double first = earlier.dose_pGy_per_photon[voxel],
                 second = share * added.dose_pGy_per_photon[voxel];
    const double error = std::hypot(first > 0 ? first * earlier.rel_std_error[voxel] : 0,
                                    second > 0 ? second * added.rel_std_error[voxel] : 0);
    doses[voxel] = static_cast<float>(first + second);
    errors[voxel] = first + second > 0 ? static_cast<float>(error / (first + second))
                                       : std::numeric_limits<float>::quiet_NaN();
  }
  const std::vector<std::size_t> shape = {added.shape.z, added.shape.y, added.shape.x};
  result.set({kMapDoses, shape, std::move(doses)});
  result.set({kMapErrors, shape, std::move(errors)});
  for (const char* name : {kMapVoxel, kMapOrigin}) result.set({name, {3}, part.values<double>(name)});
}

}  // namespace kerma
