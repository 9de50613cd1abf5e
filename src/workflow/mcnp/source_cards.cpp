#include "workflow/mcnp/source_cards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/error.hpp"
#include "workflow/mcnp/distributions.hpp"
#include "workflow/mcnp/ray_grid.hpp"
#include "workflow/mcnp/tube_views.hpp"

namespace kerma::mcnp {
namespace {

// These are the numbers of the source distributions on the SI, SP and DS cards. The spectra follow them, and
// the distributions of travel follow the spectra.
constexpr int kAcross = 1, kAlong = 2, kEnergy = 3, kRay = 4, kView = 5, kRayDirection = 6;
constexpr int kFirstSpectrum = 11;

std::string components(Vec3d v) { return fmt::format("{:.9f} {:.9f} {:.9f}", v.x, v.y, v.z); }

// A TR card gives the frame's origin, and then its x, y and z axes, all in the main frame.
void add_frame(Cards& cards, std::size_t number, Vec3d origin_mm, Vec3d y, Vec3d z) {
  cards.card(fmt::format("tr{} {} {} {} {} {} {}", number, cm(origin_mm.x), cm(origin_mm.y), cm(origin_mm.z),
                         components(cross(y, z)), components(y), components(z)));
}

void add_views(Cards& cards, const ct::Scan& scan, const std::vector<TubeView>& views) {
  if (views.empty()) throw InputError("scan.current is zero at every view of the deck; give more --views");
  const Trajectory& path = scan.path;
  std::vector<double> weights;
  cards.comment("Views: the positions of the tube, and the share of the mAs at each");
  for (const TubeView& view : views) {
    const Vec3d tube = path.tube_mm(scan.tube.source_to_isocentre_mm, view.angle, view.z_mm);
    const Vec3d isocentre = {path.start_mm.x, path.start_mm.y, view.z_mm};
    weights.push_back(view.weight);
    add_frame(cards, weights.size(), tube, normalised(isocentre - tube), {0, 0, 1});
  }
  cards.card(fmt::format("si{} l", kView));
  for (std::size_t view = 1; view <= weights.size(); ++view) cards.add(std::to_string(view));
  add_probabilities(cards, kView, weights);
}

void add_travel(Cards& cards, const TubeViews& path, int first_free) {
  cards.comment("Table travel from a view, spread by the focal spot's height");
  if (path.travels_mm.size() == 1) {
    add_positions(cards, kAlong, path.travels_mm[0]);
    return;
  }
  const int room = kMaxDistributions + 1 - first_free;
  if (static_cast<int>(path.travels_mm.size()) > room) {
    throw InputError(fmt::format(
        "scan.current needs a source distribution for each view, and MCNP's limit of {} leaves room for {}; "
        "give --views {} or fewer",
        kMaxDistributions, room, room));
  }
  cards.card(fmt::format("ds{} s", kAlong));
  for (const TubeView& view : path.views)
    cards.add(std::to_string(first_free + static_cast<int>(view.travel)));
  for (std::size_t i = 0; i < path.travels_mm.size(); ++i)
    add_positions(cards, first_free + static_cast<int>(i), path.travels_mm[i]);
}

// Writes the distribution that picks a ray. Its values are the rays' directions, multiplied by `scale`.
void add_rays(Cards& cards, const RayGrid& grid, double scale) {
  std::vector<double> photons;
  cards.comment("Rays, and the share of the photons that leaves the filters along each");
  cards.card(fmt::format("si{} l", kRay));
  for (const Ray& ray : grid.rays) {
    cards.add(components(scale * ray.direction));
    photons.push_back(ray.photons);
  }
  add_probabilities(cards, kRay, photons);
}

void add_spectra(Cards& cards, const RayGrid& grid) {
  if (grid.spectra.size() == 1) {
    add_spectrum(cards, kEnergy, grid.spectra[0]);
    return;
  }
  cards.comment("The spectrum of each ray, and then the spectra");
  cards.card(fmt::format("ds{} s", kEnergy));
  for (const Ray& ray : grid.rays) cards.add(std::to_string(kFirstSpectrum + static_cast<int>(ray.spectrum)));
  for (std::size_t i = 0; i < grid.spectra.size(); ++i)
    add_spectrum(cards, kFirstSpectrum + static_cast<int>(i), grid.spectra[i]);
}

// In the full form, the spectrum depends on the ray's direction, and the table's travel on the view.
void add_full_source(Cards& cards, const ct::Scan& scan, const RayGrid& grid, const TubeViews& path) {
  cards.card(fmt::format("sdef par=2 x=d{} y=0 z={}d{} vec=d{} dir=1 erg={}d{} tr=d{}", kAcross,
                         path.travels_mm.size() > 1 ? "ftr=" : "", kAlong, kRay,
                         grid.spectra.size() > 1 ? "fvec=" : "", kEnergy, kView));
  cards.comment("A focal spot as large as the rays' spacing at the isocentre closes their gaps");
  add_positions(cards, kAcross, {Interval::centred(0, grid.column_mm)});
  add_views(cards, scan, path.views);
  add_travel(cards, path, kFirstSpectrum + static_cast<int>(grid.spectra.size()));
  add_rays(cards, grid, 1);
  add_spectra(cards, grid);
}

// In the plain form, each ray has a position of its own, on which its direction and its spectrum depend.
// Nothing depends on the view. The focal spot and the table's travel are a cylinder about that position.
void add_plain_source(Cards& cards, const ct::Scan& scan, const RayGrid& grid, const TubeViews& path) {
  // A ray's position lies this far along it, so that no two rays have the same.
  constexpr double kLeadCm = 0.01;
  // A disc of this radius, in spacings of the rays, blurs away the ripple at that spacing. It is the first
  // zero of the Bessel function J1, over 2 pi.
  constexpr double kSpotRadius = 0.61;
  KERMA_ASSERT(path.travels_mm.size() <= 1);
  cards.card(fmt::format("sdef par=2 pos=d{} vec=fpos=d{} dir=1 erg={}d{} axs=0 0 1 rad=d{} ext=d{} tr=d{}",
                         kRay, kRayDirection, grid.spectra.size() > 1 ? "fpos=" : "", kEnergy, kAcross,
                         kAlong, kView));
  cards.comment("A focal spot as large as the rays' spacing at the isocentre closes their gaps");
  cards.card(fmt::format("si{} h 0 {}", kAcross, cm(kSpotRadius * grid.column_mm)));
  cards.card(fmt::format("sp{} -21 1", kAcross));
  add_views(cards, scan, path.views);
  add_travel(cards, path, kMaxDistributions);
  add_rays(cards, grid, kLeadCm);
  cards.comment("The direction of each ray");
  cards.card(fmt::format("ds{} l", kRayDirection));
  for (const Ray& ray : grid.rays) cards.add(components(ray.direction));
  add_spectra(cards, grid);
}

// Returns the reason why the table's travel differs from view to view.
const char* why_views_differ(const ct::Scan& scan) {
  return scan.current.has_z() ? "scan.current varies along z differently at each angle"
                              : "the helix ends in mid-rotation (scan.range or scan.rotations)";
}

// Returns the number of views that each rotation gets, if all rotations must share MCNP's TR cards.
int views_in_each_rotation(const ct::Scan& scan, int wanted) {
  constexpr int kFewest = 16;
  const std::uint32_t rotations = scan.path.rotations();
  const int room = kMaxViews / static_cast<int>(rotations);
  if (room < std::min(wanted, kFewest)) {
    throw InputError(fmt::format(
        "{}, so --source plain needs TR cards for every rotation; MCNP's {} are enough for {} rotations, but "
        "the scan has {}; give --source full, or export a shorter scan.range",
        why_views_differ(scan), kMaxViews, kMaxViews / std::min(wanted, kFewest), rotations));
  }
  return std::min(wanted, room);
}

}  // namespace

std::optional<std::string> add_source(Cards& cards, const ct::Scan& scan, const SourceOptions& options) {
  KERMA_ASSERT(!scan.second && options.views >= kMinViews && options.views <= kMaxViews);
  const RayGrid grid = RayGrid::of(scan.tube, scan.path.orientation);
  const TubeViews path = views_of_one_rotation(scan.path, scan.current, options.views, grid.row_mm);
  cards.comment("A source particle is a photon that has left the bowtie into the field.");
  if (options.form == SourceForm::kFull) {
    add_full_source(cards, scan, grid, path);
    return std::nullopt;
  }
  if (path.travels_mm.size() <= 1) {
    add_plain_source(cards, scan, grid, path);
    return std::nullopt;
  }
  const int views = views_in_each_rotation(scan, options.views);
  add_plain_source(cards, scan, grid, views_of_every_rotation(scan.path, scan.current, views, grid.row_mm));
  if (views == options.views) return std::nullopt;
  return fmt::format(
      "{}, so --source plain shares MCNP's {} TR cards among {} rotations, and each has about {} views",
      why_views_differ(scan), kMaxViews, scan.path.rotations(), views);
}

void add_source(Cards& cards, const IdealBeam& beam, double setback_mm) {
  if (beam.shape != BeamShape::kParallel)
    throw InputError("beam: of the beams, only a parallel one can be written as a deck");
  cards.card(
      fmt::format("sdef par=2 x=d{} y=0 z=d{} vec=0 1 0 dir=1 erg=d{} tr=1", kAcross, kAlong, kEnergy));
  add_positions(cards, kAcross, {Interval::centred(0, norm(beam.across_mm))});
  add_positions(cards, kAlong, {Interval::centred(0, norm(beam.up_mm))});
  add_spectrum(cards, kEnergy, beam.spectrum);
  add_frame(cards, 1, beam.centre_mm - setback_mm * beam.direction, beam.direction, normalised(beam.up_mm));
}

}  // namespace kerma::mcnp
