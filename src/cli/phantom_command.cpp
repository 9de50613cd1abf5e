#include "cli/phantom_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "cli/backend.hpp"
#include "io/text.hpp"
#include "phantom/built_in.hpp"
#include "phantom/derive/edits.hpp"
#include "phantom/export.hpp"
#include "phantom/formats/detect.hpp"
#include "phantom/native_file.hpp"
#include "phantom/organs.hpp"
#include "phantom/phantom_reader.hpp"
#include "phantom/survey.hpp"
#include "report/phantom_report.hpp"

namespace kerma::cli {
namespace {

namespace fs = std::filesystem;

Phantom load(const PhantomOptions& options, InputFiles& inputs) {
  const Node name = Node::of_texts({options.phantom}, "phantom");
  std::error_code ignored;
  const bool is_file = fs::exists(options.phantom, ignored);
  const Format format = is_file ? format_of(options.phantom) : Format::kOther;
  const bool importing = options.task == "import" && format != Format::kOther && format != Format::kNative;
  // A file that needs it is resampled as it is read, and anything else afterwards.
  const bool resampling = !options.resample_mm.empty();
  const auto finished = [&](Phantom phantom) {
    const bool now = resampling && !importing && (options.task != "derive" || phantom.grid.is_exact());
    return now ? resampled(phantom, Node::of_texts(options.resample_mm, "--resample-mm"))
               : std::move(phantom);
  };
  if (options.settings.empty() && options.keys.empty() && !(importing && resampling))
    return finished(read_phantom(name, air(), inputs));

  const bool is_yaml = is_file && format == Format::kOther && !options.keys.contains("table");
  const Node keys = is_yaml ? Node::read(options.phantom, inputs) : Node::parse("{}", options.phantom);
  const bool is_name = !is_file && options.keys.empty() && options.phantom.find('/') == std::string::npos;
  const bool is_raw = is_file && format == Format::kOther && !options.keys.contains("labels");
  if (!is_yaml) keys.set_text(is_name ? "built_in" : is_raw ? "labels" : "file", options.phantom, "phantom");
  for (const auto& [key, value] : options.keys) keys.set_text(key, value, "option");
  if (importing && resampling) {
    const std::string sizes = fmt::format("{}", fmt::join(options.resample_mm, ", "));
    keys.set("resample_mm", options.resample_mm.size() > 1 ? fmt::format("[{}]", sizes) : sizes, "option");
  }
  for (const std::string& setting : options.settings) keys.set(setting, "--set");
  return finished(read_phantom(keys, air(), inputs));
}

std::string stem_of(const std::string& phantom) {
  std::error_code ignored;
  return fs::exists(phantom, ignored) ? bare_name(phantom) : phantom;
}

void list(const PhantomOptions& options, InputFiles& inputs) {
  const std::vector<PhantomSet> sets = phantom_sets(inputs);
  if (!options.phantom.empty()) {
    Node::Names names;
    for (const PhantomSet& set : sets) names.push_back(set.name);
    const PhantomSet& chosen = sets[Node::of_texts({options.phantom}, "set").choice(names)];
    std::cout << fmt::format("{}\n", fmt::join(chosen.members, "\n"));
    return;
  }
  for (const BuiltInPhantom& phantom : built_in_phantoms(inputs))
    std::cout << fmt::format("{:<20} {}\n", phantom.name, phantom.description);
  std::cout << "\nSets, whose members `kerma phantom list SET` prints:\n";
  for (const PhantomSet& set : sets)
    std::cout << fmt::format("{:<20} {} phantoms, {} to {}\n", set.name, set.members.size(),
                             set.members.front(), set.members.back());
}

void info(const PhantomOptions& options, InputFiles& inputs) {
  const fs::path out = options.out.value_or(stem_of(options.phantom) + ".svg");
  if (!same_letters(out.extension().string(), ".svg"))
    throw InputError("--out: the picture is an SVG, so its name must end in .svg");
  const bool replaceable = options.force || is_drawing(out, PhantomReport::kPictureTitle);
  const Phantom phantom = load(options, inputs);
  const PhantomReport report(phantom);
  std::vector<OutputFile> files = {{out, report.picture()}};
  if (options.csv) {
    check_output(*options.csv, inputs.files(), options.force);
    files.push_back({*options.csv, report.csv()});
  }
  write_outputs(files, inputs.files(), replaceable);
  std::cout << report.text() << "\nThe picture is in " << out.string() << "\n";
}

fs::path native_name(const PhantomOptions& options) {
  fs::path out = options.out.value_or("");
  if (!same_letters(out.extension().string(), ".h5"))
    throw InputError("--out: a phantom is stored as HDF5, so its name must end in .h5");
  return out;
}

void import_file(const PhantomOptions& options, InputFiles& inputs) {
  const fs::path out = native_name(options);
  check_output(out, {}, options.force);
  const Phantom phantom = load(options, inputs);
  write_outputs({{out, native_bytes(phantom, inputs.files())}}, inputs.files(), options.force);
  std::cout << fmt::format("{}: {}\nSee it with: kerma phantom info {}\n", out.string(),
                           phantom_summary(phantom), out.string());
}

void export_nifti(const PhantomOptions& options, InputFiles& inputs) {
  const std::string out = options.out.value_or(stem_of(options.phantom) + "-labels.nii.gz");
  const std::string ending = ".nii.gz";
  if (!out.ends_with(ending))
    throw InputError("--out: the labels are a gzipped NIfTI file, so its name must end in .nii.gz");
  const std::vector<OutputFile> files =
      nifti_export(load(options, inputs), out.substr(0, out.size() - ending.size()), inputs);
  write_outputs(files, inputs.files(), options.force);
  for (const OutputFile& file : files) std::cout << "Wrote " << file.path.string() << "\n";
}

// A height or a mass is empty if it is not asked for.
Phantom derived(Phantom phantom, const std::string& height_cm, const std::string& mass_kg,
                const PhantomOptions& options, InputFiles& inputs) {
  const std::vector<LabelIndex> arms =
      options.arm_labels.empty()
          ? usual_arm_labels(phantom, inputs)
          : read_labels(Node::of_texts(options.arm_labels, "--arm-labels"), phantom.labels);
  const bool had_currents = !phantom.currents.empty();
  if (!height_cm.empty())
    phantom = scaled_to_height(phantom, arms, Node::of_texts({height_cm}, "--height-cm"));
  const double whole_g = phantom.mass_g(person_labels(phantom));
  if (options.no_arms) phantom = without_arms(phantom, arms, Node::of_texts({}, "--no-arms"));
  if (!mass_kg.empty()) {
    const double absent_g = whole_g - phantom.mass_g(person_labels(phantom));
    phantom = with_fat(phantom, arms, Node::of_texts({mass_kg}, "--mass-kg"), absent_g, inputs);
  }
  if (!options.crop.empty()) phantom = cropped(phantom, Node::of_texts(options.crop, "--crop"));
  if (!options.resample_mm.empty())
    phantom = resampled(phantom, Node::of_texts(options.resample_mm, "--resample-mm"));
  if (had_currents && phantom.currents.empty())
    inputs.warn("the CT's tube currents were set for another body, and are left out");
  for (const std::string& note : phantom.notes) inputs.warn(note);
  return phantom;
}

// A family appears whole or not at all.
void derive(const PhantomOptions& options, InputFiles& inputs) {
  const fs::path out = native_name(options);
  if (options.heights_cm.empty() && options.masses_kg.empty() && !options.no_arms && options.crop.empty() &&
      options.resample_mm.empty())
    throw InputError("give at least one of --mass-kg, --height-cm, --no-arms, --crop and --resample-mm");
  const std::vector<std::string> none = {""};
  const std::vector<std::string>& heights = options.heights_cm.empty() ? none : options.heights_cm;
  const std::vector<std::string>& masses = options.masses_kg.empty() ? none : options.masses_kg;
  const auto part = [](const std::vector<std::string>& values, std::size_t i, const char* option,
                       const char* unit) {
    return values.size() > 1
               ? fmt::format("-{:g}{}", Node::of_texts({values[i]}, option).number(0, 1e4), unit)
               : "";
  };
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < heights.size() * masses.size(); ++i) {
    const fs::path path =
        out.parent_path() / fmt::format("{}{}{}.h5", out.stem().string(),
                                        part(heights, i / masses.size(), "--height-cm", "cm"),
                                        part(masses, i % masses.size(), "--mass-kg", "kg"));
    if (std::ranges::find(files, path, &OutputFile::path) != files.end())
      throw InputError("a mass or a height is given twice");
    check_output(path, {}, options.force);
    files.push_back({path, ""});
  }
  const Phantom base = load(options, inputs);
  std::string summaries;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Phantom phantom =
        derived(base, heights[i / masses.size()], masses[i % masses.size()], options, inputs);
    files[i].contents = native_bytes(phantom, inputs.files());
    summaries += fmt::format("{}: {}\n", files[i].path.string(), phantom_summary(phantom));
  }
  write_outputs(files, inputs.files(), options.force);
  std::cout << summaries;
}

}  // namespace

void phantom_command(const PhantomOptions& options, Team& team) {
  team.together([&] {
    if (!team.is_leader()) return;
    InputFiles inputs;
    if (options.task == "list") list(options, inputs);
    if (options.task == "info") info(options, inputs);
    if (options.task == "import") import_file(options, inputs);
    if (options.task == "export") export_nifti(options, inputs);
    if (options.task == "derive") derive(options, inputs);
    std::cout << std::flush;
    print_warnings(inputs);
  });
}

}  // namespace kerma::cli
