#include "phantom/import/import.hpp"

#include <fmt/format.h>

#include "formats/readers.hpp"
#include "phantom/assemble.hpp"
#include "phantom/given_table.hpp"
#include "phantom/import/contrast.hpp"
#include "phantom/import/ct_beam.hpp"
#include "phantom/import/hu_table.hpp"
#include "phantom/import/hull.hpp"
#include "phantom/import/orientation_checks.hpp"
#include "phantom/import/source_reader.hpp"
#include "phantom/import/structures.hpp"
#include "phantom/import/tissues.hpp"
#include "phantom/organ_reader.hpp"
#include "physics/material_reader.hpp"

namespace kerma {
namespace {

// Sets the key `table` to the ICRP tables that lie beside an ICRP array.
void find_icrp_tables(const Source& labels, Node keys, InputFiles& inputs) {
  const std::optional<std::filesystem::path> prefix = icrp_prefix_beside(labels.file.value, inputs);
  if (!prefix) {
    labels.fail(
        "its tables, such as AM_organs.dat, are not beside it; give `table: {icrp: PREFIX}`, "
        "or --icrp PREFIX to kerma phantom import");
  }
  keys.set_text("table.icrp", prefix->string(), labels.file.value.string());
}

// Throws InputError if the file names show that the tables and the array belong to different ICRP phantoms.
void check_icrp_tables(const Source& labels, const GivenPath& prefix, InputFiles& inputs) {
  const std::string of_array = icrp_phantom_named_by(labels.file.value, inputs);
  const std::string of_tables = icrp_phantom_named_by(prefix.value, inputs);
  if (!of_array.empty() && !of_tables.empty() && of_array != of_tables)
    prefix.where.fail(
        fmt::format("these are the tables of {}, but the array is named for {}", of_tables, of_array));
}

// Reads the table that the key `hu_table` names. The default is that of Schneider, Bortfeld and Schlegel,
// Phys. Med. Biol. 45, 459 (2000), which is converted from 120 kVp to the series' energy. A user's table is
// taken to be made for the series.
HuTable read_hu_table(Node keys, const SeriesEnergy& energy, InputFiles& inputs) {
  std::optional<Node> file = keys.find("hu_table");
  const std::vector<HuRow> rows =
      read_hu_rows(file ? file->path() : inputs.data_folder() / "phantoms/ct/schneider.csv", inputs);
  HuTable table(rows);
  if (!file && !energy.is_reference()) table.convert(reference_codes(rows, CtBeam(energy, inputs)));
  return table;
}

// Returns whether to look for contrast agent. The default is not recorded, so that it leaves the fingerprint
// of an unenhanced CT as it is.
bool read_contrast_key(const Node& keys) {
  const std::optional<Node> key = keys.find("contrast");
  return !key || key->choice({"auto", "false"}) == 0;
}

Node read_tissue_file(InputFiles& inputs) {
  return Node::read(inputs.data_folder() / "phantoms/ct/tissues.yaml", inputs);
}

std::vector<TissueRule> read_tissue_rules(Node list) {
  std::vector<TissueRule> rules;
  for (Node entry : list.items())
    rules.push_back({read_text_list(entry.at("names")), read_material(entry.at("material")),
                     entry.find("by_ct").has_value()});
  return rules;
}

Labelled read_segmentation(Source& labels, Node keys, const ImportSources& sources, InputFiles& inputs) {
  const Node file = read_tissue_file(inputs);
  const SegmentationTissues tissues = {read_tissue_rules(file.at("labels")),
                                       read_material(file.at("unlabelled"))};
  BodyOutline outline = sources.ct ? BodyOutline::kCt : BodyOutline::kNone;
  if (const std::optional<Node> hull = keys.find("hull"); hull && hull->flag()) outline = BodyOutline::kHull;
  Labelled labelled = segmented_phantom(labels, sources.frame, tissues, outline);
  labelled.phantom.organs =
      segmented_organs(read_built_in_organs("totalsegmentator", inputs), labelled.phantom.labels);
  return labelled;
}

// Reads the phantom of another transport code. The key `by_density` is read, and so recorded, only if one of
// the file's materials has no known composition.
PhantomData read_media_phantom(Source& labels, Node keys, ImportSources& sources, InputFiles& inputs) {
  MediumLabels media = label_media(labels, read_tissue_rules(read_tissue_file(inputs).at("egs_media")));
  if (!media.unknown.empty() && !keys.get("by_density", "false").flag()) {
    labels.fail(
        fmt::format("the file does not hold the composition of {}; give `table`, or `by_density` to take "
                    "the tissue of the same density{}",
                    media.unknown_names, kWhereKeysGo));
  }
  PhantomData phantom = phantom_of_ids(std::move(media.set), sources.frame, std::move(labels.image.values),
                                       std::move(labels.image.densities), labels.file);
  phantom.organs = organs_by_name(phantom.labels);
  if (media.unknown.empty()) return phantom;
  guess_compositions(phantom, media.unknown, read_hu_table(keys, {}, inputs));
  sources.notes.push_back(fmt::format(
      "the composition of {} is guessed from the mean density, as if it were tissue", media.unknown_names));
  return phantom;
}

Labelled read_labelled(Source& labels, Node keys, ImportSources& sources, InputFiles& inputs) {
  Image& image = labels.image;
  const bool has_ct = sources.ct.has_value();
  if (labels.format == Format::kIcrp && !keys.find("table")) find_icrp_tables(labels, keys, inputs);
  if (std::optional<Node> file = keys.find("table")) {
    keys.forbid({"names", "by_density"}, "with a table, which names the labels and gives their materials");
    GivenTable table = read_given_table(*file, inputs);
    if (table.is_icrp) check_icrp_tables(labels, table.path, inputs);
    std::vector<Label>& rows = table.set.labels;
    if (has_ct && (rows.empty() || rows[0].id != 0))
      rows.insert(rows.begin(), {0, "air", {}, air().density_g_cm3});
    PhantomData phantom = phantom_of_table(std::move(table), sources.frame, std::move(image.values),
                                           std::move(image.densities), inputs);
    std::vector<bool> by_ct(phantom.labels.size());
    by_ct[0] = true;
    return {std::move(phantom), std::move(by_ct)};
  }
  if (std::optional<Node> file = keys.find("names")) image.names = read_names_file(file->path(), inputs);
  if (is_medical_image(labels.format)) {
    keys.forbid({"by_density"}, "to a label map, which has no densities");
    return read_segmentation(labels, keys, sources, inputs);
  }
  keys.forbid({"ct", "hull"}, "to a phantom that has its own densities");
  if (has_ct) keys.at("labels").fail("this phantom has its own densities, so it takes no CT");
  return {read_media_phantom(labels, keys, sources, inputs), {}};
}

PhantomData read_phantom_from(ImportSources& sources, Node keys, InputFiles& inputs) {
  if (!sources.ct && !keys.find("by_density")) keys.forbid({"hu_table"}, "without a CT or by_density");
  if (!sources.ct) keys.forbid({"contrast", "kvp", "monoenergetic_keV"}, "without a CT");
  const bool finds_contrast = read_contrast_key(keys);
  const SeriesEnergy energy =
      sources.ct ? read_series_energy(keys, sources.ct->image.facts, sources.notes) : SeriesEnergy();
  if (!sources.labels && sources.ct) {
    if (finds_contrast && may_hold_contrast(sources.ct->image.values, sources.frame)) {
      sources.notes.emplace_back(
          "without labels no iodine is looked for, so any contrast agent is taken for dense tissue or bone; "
          "read the images with `labels`, or with `contrast: false` if the patient had none");
    }
    PhantomData phantom =
        ct_phantom(sources.frame, std::move(sources.ct->image.values), read_hu_table(keys, energy, inputs));
    read_pooling(keys, phantom, inputs);
    return phantom;
  }
  if (!sources.labels) keys.fail("one of these keys is needed: file, labels, ct, shapes, built_in");
  Labelled labelled = read_labelled(*sources.labels, keys, sources, inputs);
  read_pooling(keys, labelled.phantom, inputs);
  if (!sources.ct) return std::move(labelled.phantom);
  std::vector<std::uint16_t>& hu = sources.ct->image.values;
  const HuTable table = read_hu_table(keys, energy, inputs);
  const std::vector<double> over_water =
      finds_contrast ? add_iodine(labelled, hu, table, energy, sources.notes, inputs) : std::vector<double>();
  return with_ct(labelled.phantom, labelled.by_ct, std::move(hu), table, over_water);
}

}  // namespace

PhantomData read_imported_phantom(Node keys, InputFiles& inputs) {
  ImportSources sources = read_sources(keys, inputs);
  PhantomData phantom = read_phantom_from(sources, keys, inputs);
  phantom.notes = std::move(sources.notes);
  if (is_hull(phantom)) {
    phantom.notes.emplace_back(
        "there is no CT, so the body is taken to be the convex hull of each slice's labels; it lacks its "
        "outer fat and muscle, and doses will be too high");
  }
  for (const Vec3u voxel : sources.border)
    phantom.labels[row(phantom.geometry->label(voxel))].reaches_edge = true;
  if (sources.ct) {
    phantom.currents = std::move(sources.ct->image.currents);
    phantom.facts = std::move(sources.ct->image.facts);
    phantom.facts["modality"] = "CT";
  }
  if (sources.ct && sources.ct->format == Format::kHeldImage) check_axis_order(phantom);
  check_anatomy(phantom);
  return phantom;
}

}  // namespace kerma
