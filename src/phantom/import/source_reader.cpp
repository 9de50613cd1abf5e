#include "phantom/import/source_reader.hpp"

#include <algorithm>

#include "formats/readers.hpp"
#include "formats/segmentation.hpp"
#include "io/text.hpp"
#include "phantom/import/ct_numbers.hpp"
#include "phantom/import/structures.hpp"

namespace kerma {
namespace {

std::optional<Given<double>> read_hu_offset(Node keys) {
  const std::optional<Node> offset = keys.find("hu_offset");
  if (!offset) return std::nullopt;
  return Given<double>{offset->number(-1e4, 1e4), *offset};
}

std::optional<SeriesChoice> read_series_choice(Node keys) {
  const std::optional<Node> series = keys.find("series");
  if (!series) return std::nullopt;
  const std::string text = lower_case(series->text());
  if (text.size() > 1 && text.back() >= 'a' && text.back() <= 'z') {
    if (const std::optional<std::uint64_t> number = parse_count(text.substr(0, text.size() - 1)))
      return SeriesChoice{*number, text.back()};
  }
  return SeriesChoice{series->count(0, ~0U)};
}

// Reads a structure set or a DICOM segmentation, and checks that it was drawn in the CT's coordinates.
Segmentation read_dicom_labels_for(const Source& labels, const Source* ct, Node keys, InputFiles& inputs) {
  Segmentation found =
      read_dicom_labels(labels.file.value, ct != nullptr ? &ct->image.place : nullptr, inputs);
  const std::string& uid = found.frame_of_reference_uid;
  if (ct == nullptr || uid.empty() || ct->frame_of_reference_uid.empty() || uid == ct->frame_of_reference_uid)
    return found;
  if (!keys.find("match_labels")) {
    labels.fail(
        "its FrameOfReferenceUID is not the CT's, so it was drawn on another scan. Give that scan, or "
        "`match_labels: position` (--match-labels position) if the two share their coordinates");
  }
  found.image.notes.emplace_back("the labels have another frame of reference than the CT");
  return found;
}

// Reads a file of named structures, which may overlap, as a label map.
Image read_structures(const Source& labels, const Source* ct, Node keys, InputFiles& inputs) {
  const std::filesystem::path& path = labels.file.value;
  Segmentation found = labels.format == Format::kMaskFolder ? read_mask_folder(path, inputs)
                       : labels.format == Format::kDicomLabels
                           ? read_dicom_labels_for(labels, ct, keys, inputs)
                           : read_slicer_segmentation(path, inputs);
  const bool by_name = !keys.find("table") && !keys.find("names");
  if (by_name) name_structures(found, inputs);
  if (std::ranges::all_of(found.structures, [](const Structure& one) { return one.runs.empty(); }))
    labels.fail(ct != nullptr ? "it holds no organ that has a voxel; check that it belongs to this CT"
                              : "it holds no organ that has a voxel");
  return label_map_of(std::move(found));
}

Image read_image(const std::filesystem::path& path, Format format, std::optional<Holds> holds, Node keys,
                 InputFiles& inputs) {
  if (format == Format::kHeldImage) return inputs.read_held(path)->as<Image>("an image");
  if (format == Format::kNifti) return read_nifti(path, holds, inputs);
  if (format == Format::kMetaImage) return read_metaimage(path, holds.value_or(Holds::kCtNumbers), inputs);
  if (format == Format::kNrrd) return read_nrrd(path, holds.value_or(Holds::kCtNumbers), inputs);
  if (format == Format::kVox) return read_vox(path, inputs);
  if (format == Format::kEgsphant) {
    std::optional<MediumCodes> codes;
    if (const std::optional<Node> given = keys.find("medium_codes"))
      codes = static_cast<MediumCodes>(given->choice({"alphanumeric", "ascii"}));
    return read_egsphant(path, codes, inputs);
  }
  if (format == Format::kMcnp) return read_mcnp_lattice(path, inputs);
  if (format == Format::kIcrp) return read_icrp_array(path, keys, inputs);
  InputStream(path).fail(
      "this is not NIfTI, MetaImage, NRRD, DICOM, .vox, .egsphant, an ICRP array or an MCNP deck; a raw "
      "array "
      "of labels needs `shape` and `voxel_mm`");
}

bool holds_structures(Format format) {
  return format == Format::kMaskFolder || format == Format::kDicomLabels ||
         format == Format::kSlicerSegmentation;
}

// `ct` is the CT that the file's labels belong to, if it has been read.
Source read_source(Node file, std::optional<Holds> holds, Node keys, InputFiles& inputs,
                   const Source* ct = nullptr) {
  const GivenPath path = read_given_path(file);
  Format format = format_of(path.value);
  if (format == Format::kOther && matches_wildcard(path.value.filename().string(), "*.raw*") &&
      icrp_prefix_beside(path.value, inputs))
    format = Format::kIcrp;
  Source source = {path, format, {}};
  if (format == Format::kDicom && holds == Holds::kLabels) {
    source.fail(
        "this is a CT or an archive, where labels are expected. Give the one file of a label map, a "
        "structure set or a segmentation, or an unpacked folder that holds only masks");
  }
  if (holds_structures(format)) {
    if (holds.value_or(Holds::kLabels) == Holds::kLabels)
      source.image = read_structures(source, ct, keys, inputs);
  } else if (format == Format::kDicom) {
    DicomCt series = read_dicom(path.value, read_series_choice(keys), inputs);
    source.image = std::move(series.image);
    source.frame_of_reference_uid = std::move(series.frame_of_reference_uid);
  } else {
    source.image = read_image(path.value, format, holds, keys, inputs);
  }
  if (holds && source.image.holds != holds)
    source.fail(holds == Holds::kLabels ? "this is a CT, where labels are expected"
                                        : "this holds labels, not an image");
  if (source.image.holds == Holds::kCtNumbers)
    settle_ct_numbers(source, read_hu_offset(keys), !holds && format != Format::kDicom);
  return source;
}

void read_density_image(Node file, Source& labels, Node keys, InputFiles& inputs) {
  if (!labels.image.densities.empty()) file.fail("the labels' file has densities of its own");
  Source densities = read_source(file, Holds::kDensities, keys, inputs);
  const Placement& place = densities.image.place;
  if (place.shape != labels.image.place.shape || place.step_mm != labels.image.place.step_mm ||
      place.corner_mm != labels.image.place.corner_mm) {
    densities.fail("the densities are not on the grid of the labels");
  }
  labels.image.densities = std::move(densities.image.values);
}

ImportSources read_source_files(Node keys, InputFiles& inputs) {
  ImportSources sources;
  std::optional<Node> labels = keys.find("labels");
  // Contours are filled on the CT's grid, so labels in DICOM are read after the CT. Other labels are read
  // first, which keeps the order in which the inputs are recorded.
  const bool labels_last = labels && format_of(labels->path()) == Format::kDicomLabels;
  const auto ct = [&] { return sources.ct ? &*sources.ct : nullptr; };
  if (labels && !labels_last) sources.labels = read_source(*labels, Holds::kLabels, keys, inputs);
  if (const std::optional<Node> file = keys.find("ct"))
    sources.ct = read_source(*file, Holds::kCtNumbers, keys, inputs);
  if (const std::optional<Node> file = keys.find("file")) {
    if (labels && sources.ct) file->fail("there are labels and a CT already");
    std::optional<Holds> holds;
    if (sources.ct || keys.find("table") || keys.find("names")) holds = Holds::kLabels;
    if (labels) holds = Holds::kCtNumbers;
    Source source = read_source(*file, holds, keys, inputs, ct());
    (source.image.holds == Holds::kLabels ? sources.labels : sources.ct) = std::move(source);
  }
  if (labels && labels_last) sources.labels = read_source(*labels, Holds::kLabels, keys, inputs, ct());
  if (!sources.labels) keys.forbid({"table", "names", "densities", "by_density"}, "to a CT without labels");
  if (sources.ct) keys.forbid({"densities", "by_density"}, "with a CT");
  if (!sources.ct) keys.forbid({"hu_offset", "match_labels"}, "without a CT");
  if (!sources.labels) keys.forbid({"match_labels"}, "to a CT without labels");
  if (sources.ct || keys.find("table")) keys.forbid({"hull"}, "with a CT or a table, which gives the body");
  if (!sources.labels || sources.labels->format != Format::kEgsphant)
    keys.forbid({"medium_codes"}, "to a file that is not an .egsphant");
  if (!sources.ct || sources.ct->format != Format::kDicom) keys.forbid({"series"}, "without DICOM");
  if (!sources.labels || sources.labels->format != Format::kIcrp)
    keys.forbid({"shape", "voxel_mm"},
                "to a file whose header gives them; to change the voxels, give resample_mm");
  keys.forbid({"type", "materials"}, "to an imported file");
  if (const std::optional<Node> file = keys.find("densities"); file && sources.labels)
    read_density_image(*file, *sources.labels, keys, inputs);
  return sources;
}

GridOptions read_grid_options(Node keys) {
  GridOptions options;
  if (const std::optional<Node> match = keys.find("match_labels"))
    options.label_match =
        match->choice({"position", "index"}) == 0 ? LabelMatch::kPosition : LabelMatch::kIndex;
  options.orientation = read_orientation(keys);
  if (const std::optional<Node> size = keys.find("resample_mm")) options.voxel_size = read_voxel_size(*size);
  return options;
}

}  // namespace

std::optional<Axes> read_orientation(const Node& keys) {
  const std::optional<Node> letters = keys.find("orientation");
  if (!letters) return std::nullopt;
  const std::optional<Axes> axes = axes_of_letters(letters->text());
  if (!axes)
    letters->fail(
        "expected the directions of x, y and z, one each of L or R, P or A, and S or I, such as LPS");
  return axes;
}

ImportSources read_sources(Node keys, InputFiles& inputs) {
  ImportSources sources = read_source_files(keys, inputs);
  if (sources.labels || sources.ct) put_on_one_grid(sources, read_grid_options(keys));
  return sources;
}

}  // namespace kerma
