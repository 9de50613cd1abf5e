#include "study/ct/subject.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "io/digest.hpp"
#include "io/text.hpp"
#include "phantom/phantom_reader.hpp"
#include "result/result_data.hpp"

namespace kerma::ct {
namespace {

// Returns whether a value that may also be true or false is this word. Any other word is refused.
bool is_word(Node value, const char* word) {
  try {
    value.flag();
    return false;
  } catch (const InputError&) {
    return value.choice({"true", "false", word}) == 2;
  }
}

RunSettings read_run(Node file, Node::Names tally_keys) {
  Node run = file.get("run", "{}");
  RunSettings settings = {read_run_keys(run, {"precision_percent", "precision_organs", "variance_reduction"},
                                        default_histories(file))};
  Node tally = file.get("tally", "{}");
  tally_keys.insert(tally_keys.begin(),
                    {"estimator", "by_rotation", "dose_map", "dose_map_voxel_mm", "air_kerma"});
  tally.allow(tally_keys);
  Node physics = file.get("physics", "{}");
  physics.allow({"doppler", "fluorescence"});
  settings.physics = {physics.get("doppler", "true").flag(), physics.get("fluorescence", "true").flag()};
  settings.estimator =
      static_cast<Estimator>(tally.get("estimator", "expected").choice({"expected", "collision"}));
  const Node reduction = run.get("variance_reduction", run.find("precision_organs") ? "auto" : "false");
  settings.variance_reduction = is_word(reduction, "auto") ? VarianceReduction::kAuto
                                : reduction.flag()         ? VarianceReduction::kOn
                                                           : VarianceReduction::kOff;
  return settings;
}

// Reads the precision, and refuses one that is asked of an organ which the phantom lacks.
std::optional<Precision> read_reachable_precision(Node run, const std::vector<Target>& organs) {
  Node::Names names;
  for (const Target& organ : organs) names.push_back(organ.name);
  std::optional<Precision> precision = read_precision(run, names);
  for (std::size_t i = 0; precision && i < precision->organs.size(); ++i) {
    if (organs[precision->organs[i]].mass_g == 0)
      run.at("precision_organs")
          .one_or_more()[i]
          .fail("this organ is absent from the phantom, so it can reach no precision");
  }
  return precision;
}

Material read_surroundings(Node node) {
  Material material = air();
  if (node.choice({"air", "vacuum"}) == 1) material.density_g_cm3 = 0;
  return material;
}

DoseSettings read_dose(Node dose) {
  dose.allow({"absolute", "tissue_weights", "skeletal_response", "bone_surface"});
  const bool older = dose.get("tissue_weights", "icrp103").choice({"icrp103", "icrp60"}) == 1;
  return {dose.get("absolute", "true").flag(), older ? TissueWeights::kIcrp60 : TissueWeights::kIcrp103};
}

// Reads the organs that score air kerma, and returns their labels in rising order.
std::vector<LabelIndex> read_dosimeters(Node list, const PhantomData& phantom) {
  Node::Names names;
  for (const Organ& organ : phantom.organs) names.push_back(organ.name);
  std::set<LabelIndex> labels;
  for (Node item : list.one_or_more()) {
    const std::vector<LabelIndex>& chosen = phantom.organs[item.choice(names)].labels;
    labels.insert(chosen.begin(), chosen.end());
  }
  return {labels.begin(), labels.end()};
}

MapSettings read_map(Node tally, const Geometry& geometry) {
  constexpr std::uint64_t kMaxMapVoxels = 1U << 27;
  const Node map = tally.at("dose_map");
  if (geometry.as_shapes() != nullptr) map.fail("a map needs voxels; give the phantom a voxel_mm");
  const GridFrame& frame = geometry.finest().frame();
  Vec3d size_mm = frame.voxel_mm;
  if (const std::optional<Node> given = tally.find("dose_map_voxel_mm")) {
    size_mm = given->is_list() ? given->vector(0.001, 1e4) : given->number(0.001, 1e4) * Vec3d{1, 1, 1};
  }
  const MapCells cells = MapCells::of(frame, size_mm);
  if (const std::uint64_t voxels = cells.frame_over(frame).voxels(); voxels > kMaxMapVoxels)
    map.fail(fmt::format("the map would have {} voxels, and the limit is {}; give tally.dose_map_voxel_mm",
                         voxels, kMaxMapVoxels));
  return {cells, is_word(map, "smooth")};
}

TallySettings read_tally(Node tally, const PhantomData& phantom, const RunSettings& run,
                         HistoryLayout layout) {
  constexpr std::uint64_t kMaxRotationSums = 1U << 24;
  const Node by_rotation = tally.get("by_rotation", "false");
  const Node map = tally.get("dose_map", "false");
  const std::optional<Node> air_kerma = tally.find("air_kerma");
  TallySettings settings = {by_rotation.flag(), asks_for_map(map), {}};
  if (air_kerma) settings.dosimeters = read_dosimeters(*air_kerma, phantom);
  if (run.estimator == Estimator::kCollision) {
    tally.forbid({"air_kerma"}, "with the collision estimator");
    if (settings.dose_map) map.fail("a map needs the expected estimator");
  }
  if (settings.dose_map) {
    settings.map = read_map(tally, *phantom.geometry);
  } else {
    tally.forbid({"dose_map_voxel_mm"}, "without dose_map");
  }
  const std::uint64_t sums = layout.least_histories() * photon_tallies(phantom.labels.size()).size();
  if (settings.by_rotation && sums > kMaxRotationSums) {
    by_rotation.fail(fmt::format("rotations x labels x batches is {}, and the limit is {}; lower run.batches",
                                 sums, kMaxRotationSums));
  }
  return settings;
}

}  // namespace

void Subject::allow_for_energies(const Spectrum& spectrum) {
  constexpr double kMostKeV = 1000;
  if (is_only_kerma || max_energy_keV(spectrum) <= kMostKeV) return;
  is_only_kerma = true;
  targets.notes.emplace_back(
      "The source passes 1 MeV and electrons are not followed, so these values are collision kerma. Kerma is "
      "above "
      "the dose within an electron's range of the surface that the beam enters, which is about 5 mm of "
      "tissue for each MeV: "
      "in the skin, the lenses, the breasts and the testes. It also differs beside bone, metal and gas, at "
      "the field's "
      "edge, and in every organ above about 3 MeV.");
}

bool asks_for_map(Node dose_map) { return is_word(dose_map, "smooth") || dose_map.flag(); }

std::optional<Precision> read_precision(Node run, const Node::Names& organs) {
  const std::optional<Node> percent = run.find("precision_percent");
  if (!percent) {
    run.forbid({"precision_organs"}, "without precision_percent");
    return std::nullopt;
  }
  Precision precision = {percent->number(1e-3, 100 * kWeakRelError) / 100, {}};
  if (const std::optional<Node> chosen = run.find("precision_organs")) {
    for (Node item : chosen->one_or_more()) precision.organs.push_back(item.choice(organs));
  }
  return precision;
}

SubjectReader::SubjectReader(Node file, Node::Names own_tally_keys, InputFiles& inputs,
                             const std::shared_ptr<const LoadedPhantom>& given)
    : file_(file),
      inputs_(inputs),
      given_(given),
      run_(read_run(file, std::move(own_tally_keys))),
      dose_(read_dose(file.get("dose", "{}"))),
      surroundings_(read_surroundings(file.get("surroundings", "air"))) {}

const PhantomData& SubjectReader::phantom() {
  if (phantom_) return *phantom_;
  arms_ = place_arms(file_, inputs_);
  const std::shared_ptr<const LoadedPhantom> loaded = load_phantom(file_, surroundings_, inputs_, given_);
  phantom_digest_ = loaded->digest;
  return phantom_.emplace(loaded->data);
}

Bounds SubjectReader::add_table_top(const TableTop& table, double down, Node cause) {
  struct OnTable {
    PhantomData phantom;
    Bounds table;
    std::size_t bytes() const { return phantom.bytes(); }
  };
  const PhantomData& bare = phantom();
  phantom_digest_ = Digest::of(phantom_digest_, table, down, surroundings_);
  const auto laid = inputs_.cache().get<OnTable>("phantom on a table", phantom_digest_, [&] {
    OnTable made = {bare, {}};
    made.table = kerma::add_table_top(made.phantom, table, down, surroundings_, cause);
    return made;
  });
  phantom_ = laid->phantom;
  return laid->table;
}

LandmarkRange SubjectReader::landmark_range(Node name) {
  return find_landmark_range(name, phantom(), inputs_, file_.find("ranges"));
}

std::shared_ptr<const Thickness> SubjectReader::thickness() {
  const PhantomData& body = phantom();
  return inputs_.cache().get<Thickness>("thickness", phantom_digest_, [&] { return Thickness::of(body); });
}

Subject SubjectReader::finish(std::uint32_t rotations) {
  TallySettings tally = read_tally(file_.at("tally"), phantom(), run_, {rotations, run_.batches});
  Targets targets = read_targets(file_.at("dose"), phantom(), tally.dosimeters, inputs_);
  targets.tissue_kerma = TissueKerma(phantom(), tally.dosimeters, run_.physics);
  run_.precision = read_reachable_precision(file_.at("run"), targets.organs);
  return {phantom(),        phantom_digest_, surroundings_,      run_,
          std::move(tally), dose_,           std::move(targets), arms_};
}

Contents contents_of(const Subject& subject, std::optional<Focus> focus) {
  Contents contents = {subject.phantom.materials, {}, {}, {}, subject.run.physics, std::move(focus)};
  for (const Label& label : subject.phantom.labels) {
    contents.media.push_back({label.material, static_cast<float>(label.peak_density_g_cm3)});
    contents.volumes_mm3.push_back(label.volume_mm3);
    contents.present.push_back(label.volume_mm3 > 0 || subject.phantom.geometry->as_shapes() != nullptr);
  }
  // A dosimeter scores air kerma, so it gets its own copy of its material. Other labels of that material then
  // still score their own dose.
  std::map<MaterialIndex, MaterialIndex> copies;
  for (const LabelIndex label : subject.tally.dosimeters) {
    MaterialIndex& material = contents.media[row(label)].material;
    const auto [copy, is_new] =
        copies.emplace(material, static_cast<MaterialIndex>(contents.materials.size()));
    if (is_new) {
      contents.materials.push_back(subject.phantom.materials[row(material)]);
      contents.dosimeters.push_back(copy->second);
    }
    material = copy->second;
  }
  contents.bones = subject.targets.bones;
  // A medium is a material at a density. Each label has one, and the medium that surrounds the phantom is
  // added after them.
  contents.media.push_back({static_cast<MaterialIndex>(contents.materials.size()),
                            static_cast<float>(subject.surroundings.density_g_cm3)});
  contents.materials.push_back(subject.surroundings.composition);
  return contents;
}

}  // namespace kerma::ct
