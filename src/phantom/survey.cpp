#include "phantom/survey.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/units.hpp"
#include "geometry/density_code.hpp"
#include "geometry/exact_mesh.hpp"
#include "io/text.hpp"
#include "phantom/icrp_tables.hpp"

namespace kerma {
namespace {

void include(std::optional<Bounds>& box, const Bounds& part) { box = box ? box->joined(part) : part; }

// Measures one section. `relative_attenuation` holds each material's mass attenuation coefficient divided by
// water's.
BodySection section_at(const PhantomData& phantom, double z_mm,
                       const std::vector<double>& relative_attenuation) {
  constexpr std::uint32_t kMostPoints = 256;
  const GridFrame& frame = phantom.geometry->frame();
  const Bounds box = frame.bounds();
  const std::uint32_t across =
      phantom.geometry->is_exact() ? kMostPoints : std::min(frame.shape.x, kMostPoints);
  const std::uint32_t deep =
      phantom.geometry->is_exact() ? kMostPoints : std::min(frame.shape.y, kMostPoints);
  const Probe probe(phantom);
  double points = 0, water = 0;
  Vec3d sum_mm;
  for (std::uint32_t j = 0; j < deep; ++j) {
    for (std::uint32_t i = 0; i < across; ++i) {
      const Vec3d point = {std::lerp(box.low.x, box.high.x, (i + 0.5) / across),
                           std::lerp(box.low.y, box.high.y, (j + 0.5) / deep), z_mm};
      const std::optional<Probe::Matter> matter = probe.body_at(point);
      if (!matter) continue;
      points += 1;
      sum_mm = sum_mm + Vec3d{point.x, point.y, 0};
      water += matter->density_g_cm3 * relative_attenuation[row(phantom.labels[row(matter->label)].material)];
    }
  }
  if (points == 0) return {};
  const double point_mm2 = box.size().x * box.size().y / (across * deep);
  return {points * point_mm2, {(1 / points) * sum_mm, 2 * std::sqrt(water * point_mm2 / kPi)}};
}

}  // namespace

std::optional<Probe::Matter> Probe::at(Vec3d point_mm) const {
  if (has_inset_) {
    const std::uint32_t fine = finest_.index_at(finest_.from_mm(point_mm.as<float>()));
    if (fine != GridView::kOutside)
      return Matter{finest_.label(fine), density_of(finest_.densities[fine]), fine};
  }
  const Vec3f position = grid_.from_mm(point_mm.as<float>());
  const std::uint32_t voxel = grid_.index_at(position);
  if (voxel == GridView::kOutside) return std::nullopt;
  const LabelIndex label = phantom_.geometry->label_in(voxel, position);
  return Matter{label,
                grid_.densities.size == 0 ? phantom_.labels[row(label)].density_g_cm3
                                          : density_of(grid_.densities[voxel]),
                has_inset_ ? GridView::kOutside : voxel};
}

std::optional<Probe::Matter> Probe::body_at(Vec3d point_mm) const {
  const std::optional<Matter> matter = at(point_mm);
  if (!matter || matter->density_g_cm3 < kGasDensity || phantom_.labels[row(matter->label)].is_shield())
    return std::nullopt;
  return matter;
}

ShownDensity::ShownDensity(const PhantomData& phantom) : probe_(phantom) {
  for (const Label& label : phantom.labels)
    is_skin_.push_back(phantom.geometry->densities().empty() && matches_wildcard(label.name, "*skin*"));
}

double ShownDensity::at(Vec3d point_mm) const {
  constexpr double kFatDensity = 0.95;
  const std::optional<Probe::Matter> matter = probe_.at(point_mm);
  if (!matter) return 0;
  return is_skin_[row(matter->label)] ? std::min(matter->density_g_cm3, kFatDensity) : matter->density_g_cm3;
}

LabelBounds label_bounds(const PhantomData& phantom) {
  LabelBounds boxes(phantom.labels.size());
  if (phantom.geometry->as_shapes() != nullptr) {
    for (const Piece& piece : phantom.shapes().pieces()) {
      if (phantom.labels[row(piece.label)].volume_mm3 > 0) include(boxes[row(piece.label)], piece.bounds());
    }
    return boxes;
  }
  const ExactMesh* mesh = phantom.geometry->as_mesh();
  const LabelBounds& found = mesh != nullptr ? mesh->label_bounds() : phantom.voxels().label_bounds();
  KERMA_ASSERT(found.size() <= boxes.size());
  std::ranges::copy(found, boxes.begin());
  return boxes;
}

std::optional<Bounds> bounds_of(const LabelBounds& boxes, const std::vector<LabelIndex>& labels) {
  std::optional<Bounds> whole;
  for (const LabelIndex label : labels) {
    if (const std::optional<Bounds>& box = boxes[row(label)]) include(whole, *box);
  }
  return whole;
}

std::vector<Vec3d> label_centroids(const PhantomData& phantom) {
  constexpr double kPointsInShapes = 8e6;
  GridFrame frame = phantom.geometry->frame();
  const bool exact = phantom.geometry->is_exact();
  if (exact) {
    const Vec3d size = frame.bounds().size();
    const double step = std::max(std::cbrt(size.x * size.y * size.z / kPointsInShapes),
                                 std::max({size.x, size.y, size.z}) / 2000);
    frame.shape = ((1 / step) * size + Vec3d{1, 1, 1}).as<std::uint32_t>();
    frame.voxel_mm = size / frame.shape.as<double>();
  }
  std::vector<Vec3d> moments(phantom.labels.size());
  std::vector<double> weights(phantom.labels.size());
  const std::vector<std::uint16_t>& densities = phantom.geometry->densities();
  const GridView grid = phantom.geometry->view();
  frame.for_each_voxel(frame.bounds(), [&](std::size_t index, Vec3d centre) {
    const Vec3f position = exact ? grid.clamped(grid.from_mm(centre.as<float>())) : Vec3f{};
    const std::uint32_t label = row(phantom.geometry->label_in(
        exact ? grid.index_at(position) : static_cast<std::uint32_t>(index), position));
    const double weight = densities.empty() ? 1 : density_of(densities[index]);
    moments[label] = moments[label] + weight * centre;
    weights[label] += weight;
  });
  const LabelBounds boxes = exact ? label_bounds(phantom) : LabelBounds(moments.size());
  for (std::size_t i = 0; i < moments.size(); ++i)
    moments[i] = weights[i] > 0 ? (1 / weights[i]) * moments[i] : boxes[i].value_or(Bounds{}).centre();
  return moments;
}

Vec3d centroid_of(const PhantomData& phantom, const std::vector<Vec3d>& centroids,
                  const std::vector<LabelIndex>& labels) {
  Vec3d moment;
  double sum = 0;
  for (const LabelIndex label : labels) {
    const Label& own = phantom.labels[row(label)];
    const double mass = (own.volume_mm3 - own.absent_mm3) * own.density_g_cm3;
    moment = moment + mass * centroids[row(label)];
    sum += mass;
  }
  return (1 / sum) * moment;
}

std::vector<LabelIndex> person_labels(const PhantomData& phantom) {
  std::vector<LabelIndex> labels = body_labels(phantom);
  std::erase_if(labels, [&](LabelIndex label) { return phantom.labels[row(label)].name == kEndCaps; });
  return labels;
}

std::vector<LabelIndex> body_labels(const PhantomData& phantom) {
  std::vector<LabelIndex> labels;
  for (std::uint32_t i = 0; i < phantom.labels.size(); ++i) {
    if (!phantom.labels[i].is_gas() && !phantom.labels[i].is_shield()) labels.push_back(LabelIndex{i});
  }
  return labels;
}

bool is_cut_at(const PhantomData& phantom, std::uint32_t z) {
  const Vec3u shape = phantom.geometry->frame().shape;
  for (std::uint32_t y = 0; y < shape.y; ++y) {
    for (std::uint32_t x = 0; x < shape.x; ++x) {
      if (phantom.labels[row(phantom.geometry->label({x, y, z}))].is_cut()) return true;
    }
  }
  return false;
}

std::vector<double> attenuations_over_water(const LabelSet& phantom, double energy_keV) {
  const double water = mass_attenuation(composition_of_formula("H2O").value_or(Composition{}), energy_keV);
  std::vector<double> relative_attenuation;
  relative_attenuation.reserve(phantom.materials.size());
  for (const Composition& material : phantom.materials)
    relative_attenuation.push_back(mass_attenuation(material, energy_keV) / water);
  return relative_attenuation;
}

std::vector<BodySection> body_sections(const PhantomData& phantom, double low_z_mm, double high_z_mm,
                                       std::size_t count) {
  const std::vector<double> relative_attenuation = attenuations_over_water(phantom, kWaterDiameterKeV);
  std::vector<BodySection> sections(count);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < count; ++i) {
    const double fraction = (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    sections[i] = section_at(phantom, std::lerp(low_z_mm, high_z_mm, fraction), relative_attenuation);
  }
  return sections;
}

std::optional<BodySize> body_size(const PhantomData& phantom, double low_z_mm, double high_z_mm) {
  const Bounds box = phantom.geometry->frame().bounds();
  const double low = std::max(low_z_mm, box.low.z);
  const double high = std::min(high_z_mm, box.high.z);
  if (low > high) return std::nullopt;
  std::vector<BodySection> sections = body_sections(
      phantom, low, high, static_cast<std::size_t>(std::clamp(std::ceil((high - low) / 2), 1.0, 48.0)));
  BodySize size;
  const double thickness_mm = (high - low) / static_cast<double>(sections.size());
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const double from_mm = low + static_cast<double>(i) * thickness_mm;
    if (sections[i].area_mm2 > 0)
      size.slices.push_back({from_mm, from_mm + thickness_mm, sections[i].size.water_equivalent_diameter_mm});
  }
  std::erase_if(sections, [](const BodySection& section) { return section.area_mm2 == 0; });
  if (sections.empty()) return std::nullopt;
  double area_mm2 = 0;
  for (const BodySection& section : sections) {
    area_mm2 += section.area_mm2;
    size.centroid_mm = size.centroid_mm + section.area_mm2 * section.size.centroid_mm;
    size.water_equivalent_diameter_mm +=
        section.size.water_equivalent_diameter_mm / static_cast<double>(sections.size());
  }
  // The centroid is rounded to a hundredth of a mm, so that a symmetric body is centred on exactly 0.
  for (int axis = 0; axis < 2; ++axis)
    size.centroid_mm[axis] = std::round(100 * size.centroid_mm[axis] / area_mm2) / 100 + 0.0;
  return size;
}

}  // namespace kerma
