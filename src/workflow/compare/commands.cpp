// Compares a stored result with a reference, and averages the effective doses of two results.
#include <fmt/format.h>
#include <algorithm>

#include "dose/sex_average.hpp"
#include "io/output_files.hpp"
#include "result/summary_csv.hpp"
#include "study/common/headlines.hpp"
#include "study/projection/image_names.hpp"
#include "workflow/compare/images.hpp"
#include "workflow/compare/report.hpp"
#include "workflow/serve.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

// Returns a name for a result, taken from its folder as the user typed it. The working folder and the folders
// above it may be named after a patient, so `otherwise` is returned for paths such as "." and "..". For the
// same reason, symbolic links are not followed.
std::string short_name(const fs::path& typed, const char* otherwise) {
  fs::path path = typed.lexically_normal();
  if (path.filename() == "result.h5" || !path.has_filename()) path = path.parent_path();
  std::error_code ignored;
  const bool is_unnamed = path.empty() || path.filename() == ".." || fs::equivalent(path, ".", ignored);
  return is_unnamed ? otherwise : path.filename().string();
}

fs::path folder_of(const compare::Options& request) {
  return request.out.value_or("comparisons/" + short_name(request.result, "result") + "-vs-" +
                              short_name(request.reference, "reference"));
}

Outcome compare_images_and_report(const compare::Options& request, const std::string& name) {
  request.check();
  if (!request.other_decks.empty()) throw InputError("--image compares two results; give no further file");
  const std::size_t view = request.view.value_or(0);
  const compare::ImageComparison found = compare::compare_images(
      compare::read_image(request.result, name, view),
      compare::read_image(request.reference, request.reference_image.value_or(name), view),
      request.max_error_percent.value_or(100 * kWeakRelError) / 100);
  const fs::path out = folder_of(request);
  const bool is_view = std::ranges::count(image_names(true), name) > 0;
  Outcome outcome = deliver((is_view ? fmt::format("View {}\n", view) : "") + found.text,
                            {{out / "image_summary.csv", found.summary_csv},
                             {out / "histogram.csv", found.histogram_csv},
                             {out / "histogram.svg", found.histogram_svg},
                             {out / "difference.svg", found.difference_svg}},
                            request, {}, "The tables and the pictures are in " + out.string());
  outcome.is_success =
      !request.tolerance_percent || 100 * found.differences.normalised_l1 <= *request.tolerance_percent;
  return outcome;
}

Outcome compare_and_report(const compare::Options& request, InputFiles& inputs) {
  const ResultData result = compare::read_result(request.result);
  if (label_rows(result).empty())
    throw InputError(request.result + ": it has no organs; --image compares maps and images");
  const compare::Comparison comparison = compare::compare(
      result, compare::read_reference(request.reference, result, request, inputs), request, inputs);
  const fs::path out = folder_of(request);
  Outcome outcome = deliver(compare::terminal_report(comparison),
                            {{out / "comparison.csv", compare::comparison_csv(comparison)},
                             {out / "comparison_summary.csv", compare::summary_csv(comparison)},
                             {out / "comparison.svg", compare::chart_svg(comparison)}},
                            request, inputs.files(), "The tables and the chart are in " + out.string());
  outcome.is_success = comparison.beyond_tolerance() == 0;
  return outcome;
}

}  // namespace

Outcome compare_result(Runner& runner, const ComparisonRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) {
    return request.image ? compare_images_and_report({request}, *request.image)
                         : compare_and_report({request}, inputs);
  });
}

Outcome average_effective_dose(Runner& runner, const std::string& first, const std::string& second,
                               const Destination& table) {
  return serve_on_root(runner, [&](InputFiles& inputs) {
    ResultData average =
        sex_average(compare::read_result(first), compare::read_result(second), first, second);
    for (std::string& difference : std::exchange(average.notes, {})) inputs.warn(std::move(difference));
    std::vector<InputFile> results;
    for (const std::string& path : {first, second})
      results.insert(results.end(), {{path, ""}, {path + "/result.h5", ""}, {path + "/summary.csv", ""}});
    Destination destination = table;
    destination.in_memory = table.in_memory || !table.out;
    return deliver(fmt::format("{}The tissue weights are those of ICRP {}.\n", headline_text(average),
                               average.quantity("tissue_weights")),
                   {{table.out.value_or("effective.csv"), summary_csv(average)}}, destination, results);
  });
}

}  // namespace kerma
