// Samples the photons that a source emits, on a CPU or a GPU.
//
// Photons are drawn from the distribution that leaves the filters, so no history is wasted on a photon that
// the filters would stop. SourceTables owns the storage of these views.
#pragma once

#include "core/alias_table.hpp"
#include "core/octave_grid.hpp"
#include "core/random.hpp"
#include "core/vec3.hpp"
#include "scanner/current_view.hpp"
#include "scanner/filter_scatter_view.hpp"
#include "scanner/ideal_beam_view.hpp"
#include "scanner/trajectory.hpp"

namespace kerma {

// Says which sources are compiled in. A plain source is a parallel beam, or has a centred fan, no heel effect
// and no scatter from its filters. kAnyTube adds those, and kAny adds surrounding fields too. Each step costs
// a few percent of a GPU's speed, and draws the same photons.
enum class Sources { kPlain, kAnyTube, kAny };

struct Emission {
  Vec3f position_mm;
  Vec3f direction;
  float energy_keV;
  float weight;
  float tube_turns = 0;  // This is the tube's angle at the moment of emission, in turns.
};

// Samples a photon's energy from the spectrum of one part of the field, which is a small range of directions
// that FanView defines.
struct SpectraView {
  Span<Line> bins;          // Each linear function maps a uniform number to an energy in its bin.
  Span<AliasEntry> tables;  // These alias tables draw a bin. Each serves one part or several.
  std::uint32_t count = 0;  // This is the number of bins.
  // This is the distance from one table to the next. It is zero if all parts share one table.
  std::uint32_t stride = 0;
  std::uint32_t parts_log2 = 0;  // Each table serves 2 to this power consecutive parts.

  template <Sources kSources = Sources::kAny>
  KERMA_HD float sample(std::uint32_t part, Random& random) const {
    if constexpr (kSources != Sources::kPlain) part >>= parts_log2;
    const std::uint32_t bin = sample_alias(tables, part * stride, count, random.bits());
    return line_at(bins, bin, random.uniform());
  }
};

// Samples the photons of a tube that moves along its path.
//
// The field is cut into parts: columns of fan angle and, for wide cones or the heel effect, bands of cone
// angle. Without the heel effect, each band has two halves, mirrored about the plane of rotation. A part is
// drawn in proportion to its filtered photons, and all its photons have one spectrum.
struct FanView {
  static constexpr std::uint32_t kColumns = 512;

  // This alias table draws a part, whose index is band * kColumns + column.
  Span<AliasEntry> parts;
  std::uint32_t part_count = 0;
  float band_share = 1;  // This is 1 over the number of bands.
  // A band's number times one of the next two, for its lower and its upper half, says how many half bands it
  // lies from band 0. The middle of band 0 is at `first_height`, where the field's edges are at -1 and 1.
  float lower_stride = -1, upper_stride = 1;
  float first_height = 0;
  float centre_turns = 0;            // This is the fan angle between the two middle columns, in turns.
  float column_turns = 0;            // This is the fan angle of one column, in turns.
  float half_width_over_radius = 0;  // This is negative if the first band lies towards +z.

  float radius_mm = 0;
  Vec3f start_mm;
  Orientation orientation;
  // This is the table's travel from the start of one rotation to the start of the next.
  float step_mm = 0;
  // This is the table's travel during a rotation, which is zero except in a helix or a localiser.
  float feed_mm = 0;
  float start_turns = 0;
  // This is the angle that the tube sweeps in a rotation with its beam on, or 0 if it stands still.
  float sweep_turns = 0;
  bool random_start = false;

  // Every rotation gets the same number of histories. If the last rotation is incomplete, its photons' weight
  // is scaled by `last_share`, the fraction of it that is made. `weight` brings the mean weight back to 1.
  std::uint32_t last_rotation = 0;
  float last_share = 1;
  float weight = 1;
  CurrentView current;
  FilterScatterView scatter;

  template <Sources kSources = Sources::kAny>
  KERMA_HD Emission emit(std::uint32_t rotation, const SpectraView& spectra, Random& random) const {
    constexpr bool kPlain = kSources == Sources::kPlain;
    const std::uint32_t part = sample_alias(parts, 0, part_count, random.bits());
    const auto column =
        static_cast<float>(static_cast<std::int32_t>(part % kColumns) - std::int32_t{kColumns / 2});
    const std::uint32_t band = part / kColumns;
    const float from_centre = (column + random.uniform()) * column_turns;
    const math::SinCos fan = math::sincos_turns(kPlain ? from_centre : from_centre + centre_turns);
    const float edge_tangent = half_width_over_radius * fan.cos;
    const float in_band = 2 * random.uniform() - 1;
    const float stride = in_band < 0 ? (kPlain ? -1.F : lower_stride) : (kPlain ? 1.F : upper_stride);
    const float from_first = (in_band + stride * static_cast<float>(band)) * band_share;
    const float height = kPlain ? from_first : from_first + first_height;
    const float cone_sine = height * edge_tangent / math::sqrt(1 + edge_tangent * edge_tangent);
    const float cone_cosine = math::sqrt(1 - cone_sine * cone_sine);

    const float share = rotation == last_rotation ? last_share : 1;
    const float progress = share * random.uniform();
    const float turns = random_start ? random.uniform() : start_turns + sweep_turns * progress;
    const math::SinCos tube = math::sincos_turns(turns);
    const Vec3f outward = {orientation.x_sign * tube.sin, -orientation.y_sign * tube.cos, 0};
    const Vec3f lateral = {orientation.x_sign * tube.cos, orientation.y_sign * tube.sin, 0};

    Emission emission;
    emission.position_mm = {start_mm.x + radius_mm * outward.x, start_mm.y + radius_mm * outward.y,
                            start_mm.z + step_mm * static_cast<float>(rotation) + feed_mm * progress};
    emission.direction = {cone_cosine * (fan.sin * lateral.x - fan.cos * outward.x),
                          cone_cosine * (fan.sin * lateral.y - fan.cos * outward.y), cone_sine};
    emission.energy_keV = spectra.sample<kSources>(part, random);
    emission.weight = weight * share;
    emission.tube_turns = turns;
    return emission;
  }

  // Returns a photon that has scattered in the filters, in place of one from emit(). It keeps that photon's
  // weight, and leaves the tube at the same moment.
  KERMA_HD Emission scattered(Emission emission, Random& random) const {
    const ScatteredPhoton photon =
        scatter.photons[sample_alias(scatter.choices, 0, scatter.choices.size, random.bits())];
    const math::SinCos tube = math::sincos_turns(emission.tube_turns);
    const auto in_phantom = [&](Vec3f in_tube) -> Vec3f {
      return {orientation.x_sign * (in_tube.x * tube.cos - in_tube.y * tube.sin),
              orientation.y_sign * (in_tube.x * tube.sin + in_tube.y * tube.cos),
              orientation.x_sign * orientation.y_sign * in_tube.z};
    };
    emission.position_mm = emission.position_mm + in_phantom(photon.position_mm);
    emission.direction = in_phantom(photon.direction);
    emission.energy_keV = photon.energy_keV;
    return emission;
  }
};

// Samples the photons of a parallel beam, uniformly over its rectangle.
struct ParallelView {
  Vec3f corner_mm, across_mm, up_mm;
  Vec3f direction;

  KERMA_HD Emission emit(const SpectraView& spectra, Random& random) const {
    const float across = random.uniform();
    const float up = random.uniform();
    return {corner_mm + across * across_mm + up * up_mm, direction, spectra.sample(0, random), 1};
  }
};

struct SourceView {
  bool is_parallel = false;
  FanView fan;
  ParallelView parallel;
  SpectraView spectra;
  SurroundingField around;  // Unless its shape is parallel, this replaces the rays of `parallel`.

  template <Sources kSources = Sources::kAny>
  KERMA_HD Emission emit(std::uint32_t rotation, Random& random) const {
    return is_parallel ? parallel.emit(spectra, random) : fan.emit<kSources>(rotation, spectra, random);
  }

  KERMA_HD bool surrounds() const { return around.shape != BeamShape::kParallel; }
  bool is_plain() const {
    return fan.centre_turns == 0 && fan.lower_stride == -1 && fan.upper_stride == 1 &&
           fan.first_height == 0 && spectra.parts_log2 == 0 && fan.scatter.share == 0;
  }

  // Completes a photon from emit(). It scales the photon's weight by the relative tube current, and may
  // exchange the photon for one that has scattered in the filters, or for one of a surrounding field. This is
  // a separate step because none of that can be vectorised. A plain source draws no random number here.
  template <Sources kSources = Sources::kAny>
  KERMA_HD Emission complete(Emission emission, Random& random) const {
    if (kSources == Sources::kAny && surrounds()) {
      const SurroundingField::Ray ray = around.draw(random);
      return {ray.position_mm, ray.direction, emission.energy_keV, 1};
    }
    if (fan.current.values.size != 0)
      emission.weight *= fan.current.at(emission.position_mm.z, emission.tube_turns);
    if (kSources != Sources::kPlain && fan.scatter.share != 0 && random.uniform() < fan.scatter.share)
      return fan.scattered(emission, random);
    return emission;
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(fan.parts);
    fan.current.for_each_span(visit);
    fan.scatter.for_each_span(visit);
    visit(spectra.bins);
    visit(spectra.tables);
  }
};

}  // namespace kerma
