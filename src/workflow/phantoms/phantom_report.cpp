#include "workflow/phantoms/phantom_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "dose/targets.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "phantom/additions.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"
#include "workflow/phantoms/phantom_picture.hpp"

namespace kerma {
namespace {

bool is_far_off(const Organ& organ, double mass_g) {
  return organ.reference_mass_g > 0 && std::abs(mass_g / organ.reference_mass_g - 1) > 0.1;
}

}  // namespace

PhantomReport::PhantomReport(const PhantomData& phantom)
    : phantom_(phantom), through_mm_(phantom.geometry->frame().centre_mm) {
  const std::vector<Vec3d> centroids = label_centroids(phantom);
  for (const Organ& organ : phantom.organs) {
    const Target target = organ_target(phantom, organ, {});
    Row line = {&organ, target.mass_g, voxels_in(phantom, organ.labels), {}, {}};
    if (line.mass_g > 0) line.centroid_mm = centroid_of(phantom, centroids, organ.labels);
    std::vector<std::string> flags;
    if (line.mass_g == 0) flags.emplace_back("absent");
    if (target.truncated) flags.emplace_back("truncated");
    if (target.contents) flags.emplace_back(name_of(*target.contents));
    if (line.voxels > 0 && line.voxels < kFewVoxels) flags.emplace_back("few_voxels");
    if (is_far_off(organ, line.mass_g)) flags.emplace_back("mass_off");
    line.flags = fmt::format("{}", fmt::join(flags, " "));
    rows_.push_back(line);
  }
  if (const std::vector<LabelIndex> body = body_labels(phantom); phantom.mass_g(body) > 0)
    through_mm_ = centroid_of(phantom, centroids, body);
  if (const Organ* fetus = find_organ(phantom, "fetus")) {
    const Vec3d centre = centroid_of(phantom, centroids, fetus->labels);
    through_mm_ = {centre.x, through_mm_.y, centre.z};
  } else if (const Organ* liver = find_organ(phantom, "liver")) {
    through_mm_.z = centroid_of(phantom, centroids, liver->labels).z;
  }
}

std::string PhantomReport::text() const {
  const Bounds array = phantom_.geometry->frame().bounds();
  std::string text = fmt::format(
      "{}\nIt spans x {:.1f} to {:.1f}, y {:.1f} to {:.1f} and z {:.1f} to {:.1f} mm; +x is the patient's "
      "left.\n",
      phantom_summary(phantom_), array.low.x, array.high.x, array.low.y, array.high.y, array.low.z,
      array.high.z);
  if (!phantom_.currents.empty()) {
    const auto [least, most] =
        std::ranges::minmax_element(phantom_.currents, {}, &SliceCurrent::milliamperes);
    text +=
        fmt::format("Its slices were taken with {:g} to {:g} mA.\n", least->milliamperes, most->milliamperes);
  }
  for (const std::string& shield : describe_shields(phantom_))
    text += fmt::format("It has the {}.\n", shield);
  std::size_t width = 5;
  for (const Row& line : rows_) width = std::max(width, std::min<std::size_t>(line.organ->name.size(), 40));
  text += fmt::format("\n{:<{}} {:>10} {:>8} {:>10} {:>8} {:>8} {:>8}\n", "Organ", width, "Mass (g)",
                      "Off by", "Voxels", "x (mm)", "y (mm)", "z (mm)");
  for (const Row& line : rows_) {
    const double reference = line.organ->reference_mass_g;
    const auto place = [&](int axis) {
      return line.mass_g > 0 ? fmt::format("{:.1f}", line.centroid_mm[axis]) : "";
    };
    text += fmt::format("{:<{}} {:>10.5g} {:>8} {:>10} {:>8} {:>8} {:>8}{}{}\n", printable(line.organ->name),
                        width, line.mass_g,
                        reference > 0 ? fmt::format("{:+.1f}%", 100 * (line.mass_g / reference - 1)) : "",
                        phantom_.geometry->is_exact() ? "" : std::to_string(line.voxels), place(0), place(1),
                        place(2), line.flags.empty() ? "" : "  ", line.flags);
  }
  return text;
}

std::string PhantomReport::csv() const {
  std::string table = "organ,mass_g,reference_mass_g,voxels,x_mm,y_mm,z_mm,flags\n";
  const auto known = [](bool is, double value) {
    return csv_number(is ? std::optional(value) : std::nullopt);
  };
  for (const Row& line : rows_) {
    const double reference = line.organ->reference_mass_g;
    table += fmt::format("{},{},{},{},", csv_text(line.organ->name), csv_number(line.mass_g),
                         known(reference > 0, reference),
                         known(!phantom_.geometry->is_exact(), static_cast<double>(line.voxels)));
    for (int axis = 0; axis < 3; ++axis) table += known(line.mass_g > 0, line.centroid_mm[axis]) + ",";
    table += line.flags + "\n";
  }
  return table;
}

std::string PhantomReport::picture() const { return phantom_picture(phantom_, through_mm_, kPictureTitle); }

std::string phantom_summary(const PhantomData& phantom) {
  const std::vector<LabelIndex> person = person_labels(phantom);
  const Vec3d size = bounds_of(label_bounds(phantom), person).value_or(Bounds{}).size();
  std::string grid = phantom.describe_geometry(4);
  grid[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(grid[0])));
  return fmt::format("{}; {} labels; {:.4g} kg; {:.0f} mm wide, {:.0f} deep and {:.0f} long.", grid,
                     phantom.labels.size(), phantom.mass_g(person) / 1000, size.x, size.y, size.z);
}

}  // namespace kerma
