// Carries out the `kerma phantom` commands, which list, examine, import, derive and export phantoms.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "formats/detect.hpp"
#include "io/text.hpp"
#include "phantom/additions.hpp"
#include "phantom/built_in.hpp"
#include "phantom/derive/edits.hpp"
#include "phantom/derive/girth.hpp"
#include "phantom/export.hpp"
#include "phantom/native_file.hpp"
#include "phantom/organs.hpp"
#include "phantom/phantom_reader.hpp"
#include "phantom/survey.hpp"
#include "workflow/phantoms/phantom_report.hpp"
#include "workflow/serve.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

// The purpose for which a phantom is loaded decides at which step --resample-mm is applied.
enum class Purpose : std::uint8_t { kUse, kImport, kDerive };

VoxelSize read_resample_option(const PhantomRequest& request) {
  return read_voxel_size(Node::of_texts(request.resample_mm, "--resample-mm"));
}

// Reads the limits of --crop, which are two values of z, or the two ends of each of x, y and z.
Bounds read_crop_box(Node limits) {
  const std::vector<Node> items = limits.one_or_more();
  if (items.size() != 2 && items.size() != 6)
    limits.fail("expected two z, the two ends of x, y and z, or a range such as chest");
  constexpr double kFar = std::numeric_limits<double>::max();
  Bounds box = {{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
  for (std::size_t i = 0; i < items.size(); i += 2) {
    const int axis = items.size() == 2 ? 2 : static_cast<int>(i / 2);
    const double from = items[i].number(-kMaxLengthMm, kMaxLengthMm);
    const double to = items[i + 1].number(-kMaxLengthMm, kMaxLengthMm);
    box.low[axis] = std::min(from, to);
    box.high[axis] = std::max(from, to);
  }
  return box;
}

PhantomData load(const PhantomRequest& request, Purpose purpose, InputFiles& inputs) {
  const Node name = Node::of_texts({request.phantom}, "phantom");
  std::error_code ignored;
  const bool is_file = fs::exists(request.phantom, ignored);
  const Format format = is_file ? format_of(request.phantom) : Format::kOther;
  const bool importing = purpose == Purpose::kImport && format != Format::kOther && format != Format::kNative;
  // An imported image is resampled as it is read, since it may have no regular grid before that. A voxel
  // phantom that is being derived is resampled after the other changes. Any other phantom is resampled once
  // it has been read.
  const bool resampling = !request.resample_mm.empty();
  const auto resampled_if_due = [&](PhantomData phantom) {
    const bool is_due =
        resampling && !importing && (purpose != Purpose::kDerive || phantom.geometry->is_exact());
    return is_due ? resampled(phantom, read_resample_option(request)) : std::move(phantom);
  };
  if (request.settings.empty() && request.keys.empty() && !(importing && resampling))
    return resampled_if_due(read_phantom(name, air(), inputs));

  const bool is_yaml = is_file && format == Format::kOther && !request.keys.contains("table");
  Node keys = is_yaml ? Node::read(request.phantom, inputs) : Node::parse("{}", request.phantom);
  const bool is_name = !is_file && request.keys.empty() && request.phantom.find('/') == std::string::npos;
  const bool is_raw = is_file && format == Format::kOther && !request.keys.contains("labels");
  if (!is_yaml) keys.set_text(is_name ? "built_in" : is_raw ? "labels" : "file", request.phantom, "phantom");
  for (const auto& [key, value] : request.keys) keys.set_text(key, value, "option");
  if (importing && resampling) {
    const std::string sizes = fmt::format("{}", fmt::join(request.resample_mm, ", "));
    keys.set("resample_mm", request.resample_mm.size() > 1 ? fmt::format("[{}]", sizes) : sizes, "option");
  }
  for (const std::string& setting : request.settings) keys.set(setting, "--set");
  if (const std::optional<Node> extend = keys.find("extend"); extend && !is_yaml)
    extend->fail("a phantom file holds the CT alone; give this key in the protocol that scans it");
  return resampled_if_due(read_phantom(keys, air(), inputs));
}

std::string stem_of(const std::string& phantom) {
  std::error_code ignored;
  return fs::exists(phantom, ignored) ? bare_name(phantom) : phantom;
}

std::string list(const PhantomRequest& request, InputFiles& inputs) {
  const std::vector<PhantomSet> sets = phantom_sets(inputs);
  if (!request.phantom.empty()) {
    Node::Names names;
    for (const PhantomSet& set : sets) names.push_back(set.name);
    const PhantomSet& chosen = sets[Node::of_texts({request.phantom}, "set").choice(names)];
    return fmt::format("{}\n", fmt::join(chosen.members, "\n"));
  }
  std::string text;
  for (const BuiltInPhantom& phantom : built_in_phantoms(inputs))
    text += fmt::format("{:<20} {}\n", phantom.name, phantom.description);
  text += "\nSets, whose members `kerma phantom list SET` prints:\n";
  for (const PhantomSet& set : sets)
    text += fmt::format("{:<20} {} phantoms, {} to {}\n", set.name, set.members.size(), set.members.front(),
                        set.members.back());
  return text;
}

std::string info(const PhantomRequest& request, InputFiles& inputs) {
  const fs::path out = request.out.value_or(stem_of(request.phantom) + ".svg");
  if (!same_letters(out.extension().string(), ".svg"))
    throw InputError("--out: the picture is an SVG, so its name must end in .svg");
  const bool replaceable = request.force || is_drawing(out, PhantomReport::kPictureTitle);
  const PhantomData phantom = load(request, Purpose::kUse, inputs);
  const PhantomReport report(phantom);
  std::vector<OutputFile> files = {{out, report.picture()}};
  if (request.csv) {
    check_output(*request.csv, inputs.files(), request.force);
    files.push_back({*request.csv, report.csv()});
  }
  write_outputs(files, inputs.files(), replaceable);
  return fmt::format("{}\nThe picture is in {}\n", report.text(), out.string());
}

fs::path native_name(const PhantomRequest& request) {
  fs::path out = request.out.value_or("");
  if (!same_letters(out.extension().string(), ".h5"))
    throw InputError("--out: a phantom is stored as HDF5, so its name must end in .h5");
  return out;
}

std::string import_file(const PhantomRequest& request, InputFiles& inputs) {
  const fs::path out = native_name(request);
  check_output(out, {}, request.force);
  const PhantomData phantom = load(request, Purpose::kImport, inputs);
  write_outputs({{out, native_bytes(phantom, inputs.files())}}, inputs.files(), request.force);
  return fmt::format("{}: {}\nSee it with: kerma phantom info {}\n", out.string(), phantom_summary(phantom),
                     out.string());
}

std::string export_nifti(const PhantomRequest& request, InputFiles& inputs) {
  const std::string out = request.out.value_or(stem_of(request.phantom) + "-labels.nii.gz");
  const std::string ending = ".nii.gz";
  if (!out.ends_with(ending))
    throw InputError("--out: the labels are a gzipped NIfTI file, so its name must end in .nii.gz");
  const std::vector<OutputFile> files =
      nifti_export(load(request, Purpose::kUse, inputs), out.substr(0, out.size() - ending.size()), inputs);
  write_outputs(files, inputs.files(), request.force);
  std::string text;
  for (const OutputFile& file : files) text += fmt::format("Wrote {}\n", file.path.string());
  return text;
}

// Applies the request's changes to one phantom. `height_cm` or `mass_kg` is empty if it is to stay as it is.
PhantomData derived(PhantomData phantom, const std::string& height_cm, const std::string& mass_kg,
                    const PhantomRequest& request, InputFiles& inputs) {
  const BodyModel model = BodyModel::read(inputs);
  std::vector<LabelIndex> arms =
      request.arm_labels.empty()
          ? labels_named(phantom, model.arms)
          : find_labels(read_given_names(Node::of_texts(request.arm_labels, "--arm-labels")), phantom.labels);
  if (!height_cm.empty()) refuse_shields(phantom, InputLocation::of_option("--height-cm"));
  if (!mass_kg.empty()) refuse_shields(phantom, InputLocation::of_option("--mass-kg"));
  const bool had_currents = !phantom.currents.empty();
  if (!height_cm.empty()) {
    const Node option = Node::of_texts({height_cm}, "--height-cm");
    const double own_cm = stature_cm(phantom, arms, option);
    phantom = scaled_in_height(phantom, option.number(own_cm / 2, 2 * own_cm) / own_cm);
  }
  if (request.no_arms || request.arms_up || !mass_kg.empty()) {
    ArmedBody body = with_whole_arms({std::move(phantom), std::move(arms)}, model);
    if (request.no_arms) body.phantom = without_arms(body, model, InputLocation::of_option("--no-arms"));
    if (request.arms_up) body.phantom = with_raised_arms(body, model, InputLocation::of_option("--arms-up"));
    const Node option = Node::of_texts({mass_kg}, "--mass-kg");
    phantom = mass_kg.empty() ? std::move(body.phantom)
                              : with_mass(body, {option.number(1e-3, 1000), option}, model);
  }
  if (!request.crop.empty()) {
    const Node option = Node::of_texts(request.crop, "--crop");
    const bool is_range = request.crop.size() == 1 && !parse_number(option.text());
    phantom = is_range ? cropped(phantom, GivenName(option), inputs)
                       : cropped(phantom, read_crop_box(option), option);
  }
  if (!request.resample_mm.empty()) phantom = resampled(phantom, read_resample_option(request));
  if (had_currents && phantom.currents.empty())
    inputs.warn("the CT's tube currents were set for another body, and are left out");
  for (const std::string& note : phantom.notes) inputs.warn(note);
  return phantom;
}

// Derives a phantom for each pair of height and mass. No file is written until all the phantoms have been
// made.
std::string derive(const PhantomRequest& request, InputFiles& inputs) {
  const fs::path out = native_name(request);
  if (request.heights_cm.empty() && request.masses_kg.empty() && !request.no_arms && !request.arms_up &&
      request.crop.empty() && request.resample_mm.empty())
    throw InputError(
        "give at least one of --mass-kg, --height-cm, --arms-up, --no-arms, --crop and --resample-mm");
  if (request.no_arms && request.arms_up) throw InputError("give --arms-up or --no-arms, but not both");
  const std::vector<std::string> none = {""};
  const std::vector<std::string>& heights = request.heights_cm.empty() ? none : request.heights_cm;
  const std::vector<std::string>& masses = request.masses_kg.empty() ? none : request.masses_kg;
  const auto suffix = [](const std::vector<std::string>& values, std::size_t i, const char* option,
                         const char* unit) {
    return values.size() > 1
               ? fmt::format("-{:g}{}", Node::of_texts({values[i]}, option).number(0, 1e4), unit)
               : "";
  };
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < heights.size() * masses.size(); ++i) {
    const fs::path path =
        out.parent_path() / fmt::format("{}{}{}.h5", out.stem().string(),
                                        suffix(heights, i / masses.size(), "--height-cm", "cm"),
                                        suffix(masses, i % masses.size(), "--mass-kg", "kg"));
    if (std::ranges::find(files, path, &OutputFile::path) != files.end())
      throw InputError("a mass or a height is given twice");
    check_output(path, {}, request.force);
    files.push_back({path, ""});
  }
  const PhantomData base = load(request, Purpose::kDerive, inputs);
  std::string summaries;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const PhantomData phantom =
        derived(base, heights[i / masses.size()], masses[i % masses.size()], request, inputs);
    files[i].contents = native_bytes(phantom, inputs.files());
    summaries += fmt::format("{}: {}\n", files[i].path.string(), phantom_summary(phantom));
  }
  write_outputs(files, inputs.files(), request.force);
  return summaries;
}

}  // namespace

Outcome list_phantoms(Runner& runner, const PhantomRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) { return Outcome{list(request, inputs)}; });
}

Outcome examine_phantom(Runner& runner, const PhantomRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) { return Outcome{info(request, inputs)}; });
}

Outcome import_phantom(Runner& runner, const PhantomRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) { return Outcome{import_file(request, inputs)}; });
}

Outcome derive_phantoms(Runner& runner, const PhantomRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) { return Outcome{derive(request, inputs)}; });
}

Outcome export_phantom(Runner& runner, const PhantomRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) { return Outcome{export_nifti(request, inputs)}; });
}

}  // namespace kerma
