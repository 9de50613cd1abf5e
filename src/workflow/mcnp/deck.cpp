#include "workflow/mcnp/deck.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "io/text.hpp"
#include "study/ct/joint_run.hpp"
#include "workflow/mcnp/signature.hpp"

namespace kerma::mcnp {
namespace {

// A label's cell and universe are numbered by the label's id. The numbers below, for label 0 and for the
// other cells, lie above every id and below 100000, which is the limit of MCNP5 and MCNPX.
constexpr std::uint32_t kLabelZero = 70000, kPadding = 70001, kLattice = 70002, kArray = 70003,
                        kSurroundings = 70004, kOutside = 70005;
static_assert(kMaxLabelId < kLabelZero);

// These are the numbers of surfaces. Surfaces 1 to 6 are the faces of the first voxel.
constexpr int kArrayBox = 7, kWorldBox = 8, kEverywhere = 9;

// The surroundings reach this far beyond the array, as they do in kerma's own transport.
constexpr double kMarginMm = 500;

std::uint32_t cell_of(const Label& label) { return label.id == 0 ? kLabelZero : label.id; }
std::size_t surroundings_material(const PhantomData& phantom) { return phantom.materials.size() + 1; }

// Returns the material and the density for a cell card. A negative density is in g/cm3, and material 0 is a
// void.
std::string material_and_density(std::size_t material, double density_g_cm3) {
  return density_g_cm3 > 0 ? fmt::format("{} {}", material, real(-density_g_cm3)) : "0";
}

// Writes the universe of every voxel, with x running fastest and with repeats in MCNP's nR form. One layer of
// the surroundings pads the array on all six faces.
void add_fill(Cards& cards, const PhantomData& phantom) {
  const Vec3u shape = phantom.geometry->frame().shape;
  cards.add(fmt::format("fill=-1:{} -1:{} -1:{}", shape.x, shape.y, shape.z));
  std::uint32_t current = kPadding;
  std::uint64_t run = 0;
  const auto flush = [&] {
    cards.add(run > 1 ? fmt::format("{} {}r", current, run - 1) : std::to_string(current));
    run = 0;
  };
  for (std::uint32_t z = 0; z < shape.z + 2; ++z) {
    for (std::uint32_t y = 0; y < shape.y + 2; ++y) {
      for (std::uint32_t x = 0; x < shape.x + 2; ++x) {
        const bool inside = x > 0 && y > 0 && z > 0 && x <= shape.x && y <= shape.y && z <= shape.z;
        const std::uint32_t universe =
            inside ? cell_of(phantom.labels[row(phantom.geometry->label({x - 1, y - 1, z - 1}))]) : kPadding;
        if (universe != current) flush();
        current = universe;
        ++run;
      }
    }
  }
  flush();
}

void add_cells(Cards& cards, const ct::Protocol& protocol) {
  const PhantomData& phantom = protocol.phantom;
  const auto add_universe = [&](std::uint32_t number, const std::string& matter, const std::string& name) {
    cards.card(fmt::format("{0} {1} -{2} u={0} imp:p=1", number, matter, kEverywhere));
    cards.remark(name);
  };
  cards.comment("Cells: a universe for each label, then the lattice and what surrounds it");
  for (const Label& label : phantom.labels) {
    if (label.voxels > 0)
      add_universe(cell_of(label), material_and_density(row(label.material) + 1, label.density_g_cm3),
                   label.name);
  }
  const std::string around =
      material_and_density(surroundings_material(phantom), protocol.surroundings.density_g_cm3);
  add_universe(kPadding, around, "padding");
  // A lattice's index along an axis rises across the first of the two planes that are listed for that axis.
  cards.card(fmt::format("{0} 0 -1 2 -3 4 -5 6 lat=1 u={0} imp:p=1", kLattice));
  add_fill(cards, phantom);
  cards.card(fmt::format("{} 0 -{} fill={} imp:p=1", kArray, kArrayBox, kLattice));
  cards.card(fmt::format("{} {} {} -{} imp:p=1", kSurroundings, around, kArrayBox, kWorldBox));
  cards.card(fmt::format("{} 0 {} imp:p=0", kOutside, kWorldBox));
  cards.end_block();
}

// Returns a box that holds the phantom's array and the start of every photon, with room to spare.
Bounds with_sources(Bounds array, const ct::Protocol& protocol) {
  constexpr double kSpareMm = 20;
  if (const auto* beam = std::get_if<IdealBeam>(&protocol.source)) array = array.joined(beam->bounds());
  double spare_mm = kSpareMm;
  for (const ct::Scan& scan : protocol.scans()) {
    array = array.joined(scan.path.bounds(scan.tube.source_to_isocentre_mm));
    // The deck's focal spot reaches less than a hundredth of the orbit's radius from the tube.
    spare_mm = std::max(spare_mm, scan.tube.source_to_isocentre_mm / 100);
  }
  return array.grown(spare_mm);
}

void add_surfaces(Cards& cards, const ct::Protocol& protocol) {
  const GridFrame& frame = protocol.phantom.geometry->frame();
  const Bounds array = frame.bounds();
  cards.comment("Surfaces, in cm and in phantom axes: +x left, +y posterior, +z to the head");
  for (int axis = 0; axis < 3; ++axis) {
    cards.card(
        fmt::format("{} p{} {}", 2 * axis + 1, "xyz"[axis], cm(array.low[axis] + frame.voxel_mm[axis])));
    cards.card(fmt::format("{} p{} {}", 2 * axis + 2, "xyz"[axis], cm(array.low[axis])));
  }
  const auto add_box = [&](int number, const Bounds& box) {
    cards.card(fmt::format("{} rpp", number));
    for (int axis = 0; axis < 3; ++axis) cards.add(cm(box.low[axis]) + " " + cm(box.high[axis]));
  };
  // The faces of the box around the lattice lie half a voxel outside the phantom, in the middle of the
  // padding voxels, because MCNP loses particles where a surface nearly coincides with a lattice plane.
  const Bounds padded = Bounds::around(array.centre(), 0.5 * (array.size() + frame.voxel_mm));
  const Bounds world = array.grown(kMarginMm).joined(with_sources(padded, protocol));
  add_box(kArrayBox, padded);
  add_box(kWorldBox, world);
  cards.card(fmt::format("{} so {}", kEverywhere, cm(std::ceil(2 * (norm(world.low) + norm(world.high))))));
  cards.end_block();
}

// Writes the material cards. MCNP5 and MCNPX sample the shell for Doppler broadening wrongly from the
// libraries that they came with, so with Doppler broadening the cards ask for the library mcplib84. That
// library is mcplib04 with those data in the form that they expect (M. C. White, LA-UR-12-00018).
void add_materials(Cards& cards, const ct::Protocol& protocol) {
  const bool doppler = protocol.run.physics.doppler;
  const auto add = [&](std::size_t number, const Composition& composition) {
    cards.card(fmt::format("m{}", number));
    for (const auto& [z, fraction] : composition) cards.add(fmt::format("{}000 {}", z, real(-fraction)));
    if (doppler) cards.add("plib=84p");
  };
  const PhantomData& phantom = protocol.phantom;
  std::set<std::uint32_t> used;
  for (const Label& label : phantom.labels) {
    if (label.voxels > 0 && label.density_g_cm3 > 0) used.insert(row(label.material));
  }
  cards.comment("Materials, by mass fraction");
  if (doppler) cards.comment("Doppler broadening in MCNP5 and MCNPX is right only with 84p or 63p");
  for (const std::uint32_t material : used) add(material + 1, phantom.materials[material]);
  if (protocol.surroundings.density_g_cm3 > 0)
    add(surroundings_material(phantom), protocol.surroundings.composition);
}

// Writes an F6 tally with one bin for each group that has a mass. A bin scores in every voxel of its cells,
// so an SD card gives its whole mass. Without that card, MCNP would divide by the mass of one voxel.
void add_tally(Cards& cards, const PhantomData& phantom, Level level, const std::vector<Organ>& groups,
               DeckPart part) {
  const int number = level == Level::kLabels ? 6 : 16;
  std::vector<DoseRow> rows;
  std::string bins;
  std::string masses;
  for (const Organ& group : groups) {
    DoseRow entry;
    entry.name = group.name;
    std::vector<std::uint32_t> cells;
    for (const LabelIndex label : group.labels) {
      if (level == Level::kLabels) entry.id = phantom.labels[row(label)].id;
      entry.mass_g += phantom.mass_g(label);
      if (phantom.mass_g(label) > 0) cells.push_back(cell_of(phantom.labels[row(label)]));
    }
    if (cells.empty()) continue;
    rows.push_back(entry);
    if (level == Level::kOrgans) cards.comment(fmt::format("Bin {}: {}", rows.size(), group.name));
    bins += cells.size() > 1 ? fmt::format(" ({})", fmt::join(cells, " ")) : fmt::format(" {}", cells[0]);
    masses += fmt::format(" {}", real(entry.mass_g));
  }
  if (rows.empty()) return;
  cards.card(fmt::format("f{}:p{}", number, bins));
  cards.card(fmt::format("sd{}{}", number, masses));
  cards.card(fmt::format("fc{} {}{}", number, signature(level, rows), part.mark()));
}

void add_tallies(Cards& cards, const PhantomData& phantom, DeckPart part) {
  std::vector<Organ> labels;
  labels.reserve(phantom.labels.size());
  for (std::uint32_t i = 0; i < phantom.labels.size(); ++i)
    labels.push_back({phantom.labels[i].name, {LabelIndex{i}}});
  cards.comment("Doses by label and by organ. kerma compare relies on these cards as they are.");
  add_tally(cards, phantom, Level::kLabels, labels, part);
  add_tally(cards, phantom, Level::kOrgans, phantom.organs, part);
}

void add_physics(Cards& cards, const ct::RunSettings& run, DeckPart part) {
  // The decks of one protocol get different seeds, since their errors are combined as if independent.
  constexpr std::uint64_t kSeedStep = 1'000'000'007;
  const std::uint64_t seed = run.stream.seed + kSeedStep * (part.number - 1);
  cards.card("mode p");
  cards.card(fmt::format("phys:p 100 1 0 0 {}", run.physics.doppler ? 0 : 1));
  cards.remark("no bremsstrahlung; a last entry of 1 turns Doppler off");
  cards.card("cut:p j 0.001");
  // kerma's default seed keeps MCNP's default random stream. Any other seed must be odd, and small enough to
  // stay exact when MCNP reads it as a real number.
  if (seed != 1) cards.card(fmt::format("rand gen=2 seed={}", 2 * (seed % (std::uint64_t{1} << 46)) + 1));
  // The parts share the histories equally, as they do in kerma's own run.
  cards.card(fmt::format("nps {}", (run.histories + part.count - 1) / part.count));
  cards.card("prdmp 2j 1");
  cards.remark("writes the MCTAL file");
}

void refuse_what_no_deck_holds(const ct::Protocol& protocol) {
  if (!protocol.phantom.geometry->densities().empty())
    throw InputError(
        "an MCNP lattice has one density for each label, and this phantom has one for each voxel; remove its "
        "densities, for a CT from the YAML file that kerma phantom export writes");
  if (protocol.phantom.geometry->is_exact()) {
    throw InputError(
        "the phantom is tracked exactly, but a deck holds a voxel lattice; give the phantom a "
        "voxel_mm, and run the same phantom for the comparison");
  }
  if (!protocol.tally.dosimeters.empty())
    throw InputError("a deck cannot score air kerma; remove tally.air_kerma to export it");
}

// One tube in one scan, with the words by which a user knows it.
struct TubeInScan {
  ct::Scan scan;
  std::string subject;
};

std::vector<TubeInScan> tubes_in_scans(const ct::Protocol& protocol) {
  std::vector<TubeInScan> tubes;
  std::size_t index = 0;
  for (const ct::Scan& scan : protocol.scans()) {
    const std::string name = ct::name_in_series(scan, index++);
    const char* ordinal = "first";
    for (ct::Scan& alone : ct::single_tube_scans(scan)) {
      std::vector<std::string> names;
      if (protocol.is_series()) names.push_back(quoted_text(name));
      if (scan.second) names.push_back(fmt::format("the {} tube", std::exchange(ordinal, "second")));
      tubes.push_back({std::move(alone), fmt::to_string(fmt::join(names, ", "))});
    }
  }
  return tubes;
}

// Adds all the data cards but those of the source.
void add_data(Cards& cards, const ct::Protocol& protocol, DeckPart part) {
  add_physics(cards, protocol.run, part);
  add_materials(cards, protocol);
  add_tallies(cards, protocol.phantom, part);
}

// Completes a deck that has its cells and surfaces. A message names the tube if there are several.
ExportedDeck deck_of_tube(Cards cards, const ct::Protocol& protocol, const TubeInScan& tube, DeckPart part,
                          const SourceOptions& options) {
  add_data(cards, protocol, part);
  if (part.count > 1) {
    cards.comment(fmt::format("This is deck {} of {}: {}", part.number, part.count, tube.subject));
    cards.comment(
        fmt::format("Its weight is {} in the summary.csv of kerma run.", ct::part_share_name(part.number)));
  }
  const std::string prefix = part.count > 1 ? tube.subject + ": " : "";
  std::optional<std::string> warning;
  try {
    warning = add_source(cards, tube.scan, options);
  } catch (const InputError& error) {
    throw InputError(prefix + error.what());
  }
  return {cards.finish(), tube.subject, warning ? std::optional(prefix + *warning) : std::nullopt};
}

}  // namespace

std::vector<ExportedDeck> decks_of(const ct::Protocol& protocol, const SourceOptions& options) {
  refuse_what_no_deck_holds(protocol);
  Cards cards;
  cards.card("Photon doses in a voxel phantom, exported by kerma");
  add_cells(cards, protocol);
  add_surfaces(cards, protocol);
  if (const auto* beam = std::get_if<IdealBeam>(&protocol.source)) {
    const Vec3d voxel = protocol.phantom.geometry->frame().voxel_mm;
    add_data(cards, protocol, {});
    add_source(cards, *beam, std::min({voxel.x, voxel.y, voxel.z}) / 4);
    return {{cards.finish(), "", std::nullopt}};
  }
  const std::vector<TubeInScan> tubes = tubes_in_scans(protocol);
  std::vector<ExportedDeck> decks;
  decks.reserve(tubes.size());
  for (const TubeInScan& tube : tubes)
    decks.push_back(deck_of_tube(cards, protocol, tube, {decks.size() + 1, tubes.size()}, options));
  return decks;
}

}  // namespace kerma::mcnp
