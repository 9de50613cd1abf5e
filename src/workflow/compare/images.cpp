#include "workflow/compare/images.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <numeric>

#include "dose/dose_files.hpp"
#include "io/text_table.hpp"
#include "plot/charts.hpp"
#include "plot/panels.hpp"
#include "result/result_hdf5.hpp"
#include "result/summary_csv.hpp"
#include "study/projection/image_names.hpp"

namespace kerma::compare {
namespace {

StoredImage read_view(const Hdf5File& file, const std::string& name, std::size_t view) {
  const std::string set = "images/" + name;
  if (!file.has("images") || !file.has(set))
    file.fail(fmt::format("it has no image {}; that needs study: projection{}", name,
                          name == kRayTraced ? " and tally.ray_traced" : ""));
  const Hdf5File::Shape shape = file.shape(set);
  if (view >= shape.at(0))
    file.fail(fmt::format("--view: its views are numbered from 0 to {}", shape[0] - 1));
  StoredImage image = {{file.read_slice(set, view), {}}, {shape[1], shape[2]}, {}};
  if (name != kRayTraced) image.rel_std_errors = file.read_slice(set + kErrorSuffix, view);
  for (const char* part : {"views/detector_centre_mm", "views/column_step_mm", "views/row_step_mm"}) {
    const std::vector<double> all = file.read<double>(part);
    for (std::size_t i = 0; i < 3; ++i) image.place.push_back(all.at(3 * view + i));
  }
  return image;
}

// Returns pictures of the reference, the difference and the normalised difference. For a three-dimensional
// map, they show the axial slice in which the reference has the largest sum.
std::vector<Panel> difference_panels(const StoredImage& result, const StoredImage& reference,
                                     const Differences& found) {
  const std::size_t columns = result.shape.back(),
                    size = columns * (result.shape.size() > 1 ? result.shape.end()[-2] : 1);
  std::size_t first = 0;
  double most = 0;
  for (std::size_t start = 0; start < reference.values.size(); start += size) {
    double sum = 0;
    for (std::size_t cell = start; cell < start + size; ++cell) sum += std::fmax(reference.values[cell], 0);
    if (sum > most) first = start;
    most = std::max(most, sum);
  }
  const auto panel = [&](const char* title, Panel::Scale scale,
                         const std::function<float(std::size_t)>& value) {
    Panel made = {
        title, columns, {}, static_cast<double>(size) / static_cast<double>(columns * columns), scale};
    for (std::size_t cell = first; cell < first + size; ++cell) made.values.push_back(value(cell));
    return made;
  };
  return {panel("Reference", Panel::Scale::kLinear, [&](std::size_t cell) { return reference.values[cell]; }),
          panel("Result less reference", Panel::Scale::kSigned,
                [&](std::size_t cell) { return result.values[cell] - reference.values[cell]; }),
          panel("The same in standard errors", Panel::Scale::kSigned,
                [&](std::size_t cell) { return found.normalised[cell]; })};
}

std::vector<Quantity> statistics_of(const Differences& found) {
  std::vector<Quantity> rows;
  const auto add = [&](const char* name, std::optional<double> value) {
    if (value) rows.push_back({name, *value, "1", {}});
  };
  add("cells", static_cast<double>(found.cells));
  add("normalised_l1", found.normalised_l1);
  add("paired_t", found.t);
  add("paired_p", found.p);
  add("cells_judged", static_cast<double>(found.judged));
  if (found.judged == 0) return rows;
  add("normalised_mean", found.normalised_mean);
  add("normalised_width", found.normalised_width);
  add("higher_share", found.fit.higher.share);
  add("higher_shift", found.fit.higher.shift);
  add("lower_share", found.fit.lower.share);
  add("lower_shift", found.fit.lower.shift);
  add("cramer_von_mises", found.cramer_von_mises);
  return rows;
}

}  // namespace

StoredImage read_image(const std::filesystem::path& result, const std::string& name, std::size_t view) {
  const Hdf5File file = open_result(std::filesystem::is_directory(result) ? result / "result.h5" : result);
  struct Map {
    std::string group, values, errors, need;
    std::vector<std::string> places;
  };
  const std::map<std::string, Map> maps = {
      {"dose",
       {"map", "dose_pGy_per_photon", "rel_std_error", "tally.dose_map", {"voxel_mm", "first_centre_mm"}}},
      {"fluence", {"cells", "fluence_per_mm2", "rel_std_error", "study: optical", {"bounds_mm"}}},
      {"reflectance", {"reflectance", "fraction", "rel_std_error", "study: optical", {"bounds_mm"}}}};
  StoredImage image;
  if (const auto map = maps.find(name); map == maps.end()) {
    image = read_view(file, name, view);
  } else {
    const auto path = [&](const std::string& set) { return map->second.group + "/" + set; };
    if (!file.has(map->second.group))
      file.fail(fmt::format("it has no map of {}; that needs {}", name, map->second.need));
    image = {{file.read<float>(path(map->second.values)), file.read<float>(path(map->second.errors))},
             file.shape(path(map->second.values)),
             {}};
    for (const std::string& place : map->second.places)
      std::ranges::copy(file.read<double>(path(place)), std::back_inserter(image.place));
    if (file.has(path("volume_mm3")))
      std::ranges::copy(file.read<double>(path("volume_mm3")), std::back_inserter(image.place));
  }
  if (image.shape.empty() ||
      (!image.rel_std_errors.empty() && image.rel_std_errors.size() != image.values.size()))
    file.fail("its values and their errors differ in shape");
  return image;
}

ImageComparison compare_images(const StoredImage& result, const StoredImage& reference, double most_error) {
  if (result.shape != reference.shape)
    throw InputError(fmt::format("the result has {} cells, and the reference {}",
                                 fmt::join(result.shape, " x "), fmt::join(reference.shape, " x ")));
  if (!std::ranges::equal(result.place, reference.place,
                          [](double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(a) + 1e-9; }))
    throw InputError("the cells of the result and of the reference differ in size or place");
  const Differences found = differences_of(result, reference, most_error);
  ResultData table;
  table.summary = statistics_of(found);
  std::string text, histogram = "normalised_difference,cells,fitted_cells\n";
  for (const Quantity& row : table.summary) text += fmt::format("{:<18}{:.6g}\n", row.name, row.value);
  if (found.judged == 0)
    text +=
        "No cell is precise enough for a normalised difference; run more histories, or raise --max-error.\n";
  std::vector<Curve> curves = {{"cells", {}}, {"the fit", {}}, {"noise alone", {}}};
  const double scale = static_cast<double>(found.judged) * Differences::kBinWidth;
  for (std::size_t bin = 0; bin < found.histogram.size(); ++bin) {
    const double x = Differences::bin_centre(bin);
    histogram +=
        fmt::format("{:.2f},{},{}\n", x, found.histogram[bin], csv_number(scale * found.fit.density(x)));
    curves[0].points.push_back({x, found.histogram[bin]});
    curves[1].points.push_back({x, scale * found.fit.density(x)});
    curves[2].points.push_back({x, scale * TwoShifts{}.density(x)});
  }
  return {found,
          summary_csv(table),
          histogram,
          line_chart("Normalised differences", "Difference in standard errors", "Cells", curves),
          panels_picture("Differences", difference_panels(result, reference, found)),
          text};
}

}  // namespace kerma::compare
