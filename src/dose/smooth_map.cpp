#include "dose/smooth_map.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "core/math.hpp"
#include "dose/local_fit.hpp"

namespace kerma {
namespace {

// In matter that attenuates more than this, such as metal, the fluence changes too fast to be smoothed.
constexpr float kMostAttenuationPerMm = 0.2F;
// The spectrum and the stripes of a helix are taken to change over about this distance.
constexpr double kWideMm = 18;

// Some bias is too faint to be seen in any one place, and the scores of one history in nearby voxels are not
// quite independent. So the squared error is this many times the variance, plus this share of the square of
// each correction, plus this share of the variance of the fit at the edges. All were set by comparing smooth
// maps of two chests with long raw runs.
constexpr float kErrorOverVariance = 2.2F, kUnsureShareOfCorrection = 0.06F, kShareOfFitVariance = 0.5F;

// Holds one slice. Its "fluence" is the dose that water would get.
struct FluenceSlice {
  std::vector<RawVoxel> raw;
  Plane2d weight;  // This is 0 for a voxel that keeps its raw dose.
  Plane2d fluence, variance, squared_bias;
};

// A gas scores more rarely than the body does, and each score is larger. Its weight is the ratio of their
// sizes.
void weigh_gas(FluenceSlice& slice) {
  std::array<double, 2> fluences = {}, variances = {};
  for (std::size_t i = 0; i < slice.raw.size(); ++i) {
    fluences[slice.raw[i].is_gas ? 1 : 0] += slice.fluence[i];
    variances[slice.raw[i].is_gas ? 1 : 0] += slice.variance[i];
  }
  const double ratio = variances[0] * fluences[1] / (fluences[0] * variances[1]);
  const auto weight = static_cast<float>(ratio > 1e-3 ? std::min(ratio, 0.5) : 1e-3);
  for (std::size_t i = 0; i < slice.raw.size(); ++i) slice.weight[i] *= slice.raw[i].is_gas ? weight : 1;
}

FluenceSlice raw_fluence(std::vector<RawVoxel> raw) {
  const Plane2d zeros(raw.size());
  FluenceSlice slice = {std::move(raw), zeros, zeros, zeros, zeros};
  for (std::size_t i = 0; i < zeros.size(); ++i) {
    const RawVoxel& voxel = slice.raw[i];
    if (std::isnan(voxel.dose) || voxel.attenuation_per_mm > kMostAttenuationPerMm) continue;
    slice.weight[i] = 1;
    slice.fluence[i] = voxel.dose / voxel.response;
    const float error = voxel.dose > 0 ? slice.fluence[i] * voxel.rel_error : 0;
    slice.variance[i] = error * error;
  }
  weigh_gas(slice);
  return slice;
}

// The noise that is left falls as 1 / sigma and the bias grows as its square, so the best sigma goes as the
// cube root of the raw noise. That noise is the relative error of a square mm of the slice, at the slice's
// mean fluence.
double sigma_for(const FluenceSlice& slice, const GridFrame& frame) {
  constexpr double kSigmaMm = 11, kMostSigmaMm = 12;
  double weight = 0, fluence = 0, variance = 0;
  for (std::size_t i = 0; i < slice.weight.size(); ++i) {
    const double own = slice.raw[i].is_gas ? 1e-3 * slice.weight[i] : slice.weight[i];
    weight += own;
    fluence += own * slice.fluence[i];
    variance += own * slice.variance[i];
  }
  if (fluence == 0) return kMostSigmaMm;
  const double noise = std::sqrt(variance * weight * frame.voxel_mm.x * frame.voxel_mm.y) / fluence;
  return std::min(kSigmaMm * std::cbrt(noise), kMostSigmaMm);
}

// Finds the mean of a slice's values about each voxel, with both the filter's weights and the voxels' own.
class WeightedMean {
 public:
  WeightedMean(PlaneFilter filter, const Plane2d& weights)
      : filter_(std::move(filter)), weights_(weights), totals_(filter_(weights)) {}

  const PlaneFilter& filter() const { return filter_; }
  const Plane2d& totals() const { return totals_; }

  Plane2d operator()(Plane2d values) const {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] *= weights_[i];
    values = filter_(values);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] /= std::max(totals_[i], kTiny);
    return values;
  }

  // Returns the variance of the mean of independent values.
  Plane2d variance(Plane2d variances) const {
    for (std::size_t i = 0; i < variances.size(); ++i) variances[i] *= weights_[i] * weights_[i];
    variances = filter_.squared()(variances);
    for (std::size_t i = 0; i < variances.size(); ++i)
      variances[i] /= std::max(totals_[i] * totals_[i], kTiny);
    return variances;
  }

 private:
  static constexpr float kTiny = 1e-30F;

  PlaneFilter filter_;
  std::span<const float> weights_;
  Plane2d totals_;
};

// Smoothing errs in ways that the anatomy foretells. The responses are right for only one spectrum, which
// leaves steps at the edges of bone. At the body's surface the mean is taken from one side. And the fluence
// bends where the attenuation changes, the more so for the soft photons that bone absorbs. This function fits
// a term for each of these to the residuals, and adds the fit to `smooth`.
void correct_edges(FluenceSlice& slice, const GridFrame& frame, const WeightedMean& mean, double sigma_mm,
                   const WideSums& wide, Plane2d& smooth) {
  // With these scales, the coefficient of every term is expected to be about kUsualCoefficient.
  constexpr float kDepthScale = 5;
  constexpr double kUsualCoefficient = 0.3;
  Plane2d softness(smooth.size()), depth(smooth.size());
  for (std::size_t i = 0; i < smooth.size(); ++i) {
    softness[i] = 1 - 1 / slice.raw[i].response;
    depth[i] = kDepthScale * static_cast<float>(sigma_mm) *
               std::min(slice.raw[i].attenuation_per_mm, kMostAttenuationPerMm);
  }
  const Plane2d mean_softness = mean(softness), mean_depth = mean.filter()(depth);
  depth = PlaneFilter(frame, 0.45 * sigma_mm)(depth);
  const Vec3f steps = (sigma_mm / 2 * Vec3d{1 / frame.voxel_mm.x, 1 / frame.voxel_mm.y, 0}).as<float>();
  std::vector<FitSample> samples;
  for (std::uint32_t y = 0, i = 0; y < frame.shape.y; ++y) {
    const std::uint32_t up = y > 0 ? frame.shape.x : 0, down = y + 1 < frame.shape.y ? frame.shape.x : 0;
    for (std::uint32_t x = 0; x < frame.shape.x; ++x, ++i) {
      if (slice.weight[i] != 1) continue;
      const float even = depth[i] - mean_depth[i], own = softness[i];
      const float along_x = steps.x * (depth[x + 1 < frame.shape.x ? i + 1 : i] - depth[x > 0 ? i - 1 : i]),
                  along_y = steps.y * (depth[i + down] - depth[i - up]);
      FitSample sample = {i,
                          slice.fluence[i] - smooth[i],
                          slice.variance[i],
                          {own - mean_softness[i], 1 - mean.totals()[i], even, along_x, along_y, own * even,
                           own * along_x, own * along_y}};
      for (float& term : sample.terms) term *= smooth[i];
      samples.push_back(sample);
    }
  }
  const std::vector<Fitted> fitted = fit_locally(samples, wide, kUsualCoefficient);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    float& value = smooth[samples[i].voxel];
    value = std::max(value / 2, value + fitted[i].value);
    slice.squared_bias[samples[i].voxel] = kUnsureShareOfCorrection * fitted[i].value * fitted[i].value +
                                           kShareOfFitVariance * fitted[i].variance;
  }
}

// Puts back what smoothing took away at half its scale, where that stands out from its noise. This is a local
// Wiener filter (Lee, IEEE Trans. PAMI 2, 165, 1980).
void restore_detail(Plane2d raw, const WeightedMean& mean, const WeightedMean& finer, FluenceSlice& slice) {
  constexpr float kMarginOverNoise = 1.5F;
  const PlaneFilter &fine = finer.filter(), &coarse = mean.filter();
  const float gain = (fine.overlap(fine) - 2 * fine.overlap(coarse)) / coarse.overlap(coarse) + 1;
  for (std::size_t i = 0; i < raw.size(); ++i) raw[i] -= slice.fluence[i];
  const Plane2d detail = finer(std::move(raw));
  Plane2d power = detail;
  for (float& value : power) value *= value;
  power = mean(std::move(power));
  for (std::size_t i = 0; i < power.size(); ++i) {
    const float noise = gain * slice.variance[i];
    const float share = power[i] > kMarginOverNoise * noise ? 1 - kMarginOverNoise * noise / power[i] : 0;
    slice.fluence[i] = std::max(0.F, slice.fluence[i] + share * detail[i]);
    slice.variance[i] += share * share * noise;
    slice.squared_bias[i] += share * ((1 - share) * noise + kUnsureShareOfCorrection * power[i]);
  }
}

FluenceSlice smoothed_in_plane(FluenceSlice slice, const GridFrame& frame, const WideSums& wide) {
  const double sigma_mm = sigma_for(slice, frame);
  const WeightedMean mean(PlaneFilter(frame, sigma_mm), slice.weight);
  Plane2d smooth = mean(slice.fluence);
  correct_edges(slice, frame, mean, sigma_mm, wide, smooth);
  Plane2d raw = std::exchange(slice.fluence, std::move(smooth));
  slice.variance = mean.variance(std::move(slice.variance));
  restore_detail(std::move(raw), mean, WeightedMean(PlaneFilter(frame, sigma_mm / 2), slice.weight), slice);
  return slice;
}

// Rounds a number to this many bits after its first, so that files are smaller and quicker to write.
float rounded_to_bits(float value, int bits) {
  const std::uint32_t unit = 1U << (23 - bits);
  return math::float_of((math::bits_of(value) + unit / 2) & ~(unit - 1));
}

// Mixes a share of each neighbouring slice into a slice, and stores it. The share minimises Stein's unbiased
// estimate of the squared error in a wide window. It is 1/3 where the slices differ only by noise, and nearly
// 0 at the edge of a beam.
void mix_and_store(const FluenceSlice& below, const FluenceSlice& own, const FluenceSlice& above,
                   bool can_mix, const WideSums& wide, float unit, std::span<float> doses,
                   std::span<float> errors) {
  const auto mixes = [&](std::size_t i) {
    return can_mix && own.weight[i] > 0 && std::min(below.weight[i], above.weight[i]) >= own.weight[i];
  };
  const auto bend = [&](std::size_t i) { return below.fluence[i] + above.fluence[i] - 2 * own.fluence[i]; };
  Plane2d bends = wide.empty_tiles(), noise = bends;
  for (std::size_t i = 0; i < doses.size(); ++i) {
    if (!mixes(i)) continue;
    const float weight = own.weight[i] * own.weight[i];
    bends[wide.tile_of()[i]] += weight * bend(i) * bend(i);
    noise[wide.tile_of()[i]] += weight * (below.variance[i] + own.variance[i] + above.variance[i]) / 3;
  }
  bends = wide(bends);
  noise = wide(noise);
  for (std::size_t i = 0; i < doses.size(); ++i) {
    const RawVoxel& raw = own.raw[i];
    doses[i] = raw.dose * unit;
    errors[i] = raw.rel_error;
    if (own.weight[i] == 0) continue;
    const std::uint32_t tile = wide.tile_of()[i];
    const float share = mixes(i) && bends[tile] > 0 ? std::min(2 * noise[tile] / bends[tile], 1.F / 3) : 0;
    const float fluence = own.fluence[i] + share * bend(i);
    // At the best share, the noise and the bias of the mixing add up to (1 - 2 share) of the variance.
    const auto mixed = [&](const Plane2d FluenceSlice::*values) {
      return (1 - 2 * share) * (own.*values)[i] + share * ((below.*values)[i] + (above.*values)[i]);
    };
    const float variance = (1 - 2 * share) * mixed(&FluenceSlice::variance);
    const float squared = kErrorOverVariance * variance + mixed(&FluenceSlice::squared_bias);
    doses[i] = rounded_to_bits(fluence * raw.response * unit, 12);
    errors[i] = fluence > 0 ? rounded_to_bits(std::min(std::sqrt(squared) / fluence, 1.F), 5) : raw.rel_error;
  }
}

// Returns a dose that is typical of the map. Doses are divided by it, so that the squares of small ones fit a
// float.
float typical_dose(const GridFrame& frame, const RawSlices& raw) {
  constexpr std::uint32_t kSamples = 8;
  float highest = 0;
#pragma omp parallel for reduction(max : highest)
  for (std::uint32_t i = 0; i < kSamples; ++i) {
    for (const RawVoxel& voxel : raw(frame.shape.z * (2 * i + 1) / (2 * kSamples)))
      highest = voxel.is_gas ? highest : std::max(highest, voxel.dose);
  }
  return highest > 0 ? std::exp2(std::round(std::log2(highest))) : 1;
}

}  // namespace

void smooth_map(const GridFrame& frame, const RawSlices& raw, std::span<float> doses,
                std::span<float> errors) {
  // A thread takes this many slices at a time, and also smooths the two beside them.
  constexpr std::uint32_t kSlab = 16;
  const WideSums wide(frame, kWideMm);
  const float unit = typical_dose(frame, raw);
  const std::size_t count = frame.index({0, 0, 1});
  const auto smoothed = [&](std::uint32_t z) {
    std::vector<RawVoxel> voxels = raw(std::min(z, frame.shape.z - 1));
    for (RawVoxel& voxel : voxels) voxel.dose /= unit;
    return smoothed_in_plane(raw_fluence(std::move(voxels)), frame, wide);
  };
#pragma omp parallel for schedule(dynamic)
  for (std::uint32_t first = 0; first < frame.shape.z; first += kSlab) {
    FluenceSlice below = smoothed(std::max(first, 1U) - 1), own = smoothed(first);
    for (std::uint32_t z = first; z < std::min(first + kSlab, frame.shape.z); ++z) {
      FluenceSlice above = smoothed(z + 1);
      mix_and_store(below, own, above, z > 0 && z + 1 < frame.shape.z, wide, unit,
                    doses.subspan(z * count, count), errors.subspan(z * count, count));
      below = std::exchange(own, std::move(above));
    }
  }
}

}  // namespace kerma
