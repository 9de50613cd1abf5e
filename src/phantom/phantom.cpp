#include "phantom/phantom.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/units.hpp"
#include "geometry/density_code.hpp"
#include "geometry/exact_mesh.hpp"
#include "io/text.hpp"

namespace kerma {

bool Label::is_cut() const {
  return reaches_edge && !is_gas() && !is_shield() && !matches_wildcard(name, "*skin*");
}

void LabelSet::add(std::uint32_t id, std::string name, const Material& material) {
  KERMA_ASSERT(labels.empty() || labels.back().id < id);
  const auto known = std::find(materials.begin(), materials.end(), material.composition);
  const auto index = static_cast<MaterialIndex>(known - materials.begin());
  if (known == materials.end()) materials.push_back(material.composition);
  labels.push_back({id, std::move(name), index, material.density_g_cm3, material.density_g_cm3});
}

LabelIndex LabelSet::append(std::string name, const Material& material) {
  const std::uint32_t id = labels.empty() ? 1 : labels.back().id + 1;
  if (id > kMaxLabelId) {
    throw InputError(fmt::format("{} needs a label id above the phantom's last, and {} is the limit",
                                 quoted_text(name), kMaxLabelId));
  }
  add(id, std::move(name), material);
  return LabelIndex{static_cast<std::uint32_t>(labels.size() - 1)};
}

void LabelSet::set_voxels(const std::vector<std::uint64_t>& counts_by_id, const GridFrame& frame) {
  for (Label& label : labels) {
    label.voxels = counts_by_id[label.id];
    label.volume_mm3 = static_cast<double>(label.voxels) * frame.voxel_volume_mm3() + label.absent_mm3;
  }
}

const VoxelGrid& PhantomData::voxels() const {
  KERMA_ASSERT(geometry->as_voxels() != nullptr);
  return *geometry->as_voxels();
}

const ExactShapes& PhantomData::shapes() const {
  KERMA_ASSERT(geometry->as_shapes() != nullptr);
  return *geometry->as_shapes();
}

std::size_t PhantomData::bytes() const {
  std::size_t sum = labels.size() * sizeof(Label);
  const auto add = [&](const auto& span) { sum += span.size * sizeof(*span.data); };
  geometry->view().for_each_span(add);
  if (const VoxelGrid* inset = geometry->inset()) inset->view().for_each_span(add);
  if (geometry->as_shapes() != nullptr) shapes().shape_view().for_each_span(add);
  return sum + (geometry->as_mesh() != nullptr ? geometry->as_mesh()->bytes() : 0);
}

std::string PhantomData::describe_geometry(int digits) const {
  if (const ExactMesh* mesh = geometry->as_mesh())
    return fmt::format("a mesh with {} faces between its labels", mesh->surfaces().facets.size());
  if (geometry->is_exact()) return "exact shapes";
  const GridFrame& frame = geometry->frame();
  return fmt::format("{0} x {1} x {2} voxels of {3:.{6}g} x {4:.{6}g} x {5:.{6}g} mm", frame.shape.x,
                     frame.shape.y, frame.shape.z, frame.voxel_mm.x, frame.voxel_mm.y, frame.voxel_mm.z,
                     digits);
}

bool PhantomData::is_body(Vec3u voxel) const {
  if (geometry->densities().empty()) return !labels[row(geometry->label(voxel))].is_gas();
  return density_of(geometry->densities()[geometry->frame().index(voxel)]) >= kGasDensity;
}

double PhantomData::mass_g(LabelIndex label) const {
  const Label& entry = labels[row(label)];
  return entry.volume_mm3 / kMm3PerCm3 * entry.density_g_cm3;
}

double PhantomData::mass_g(const std::vector<LabelIndex>& pooled) const {
  double sum = 0;
  for (const LabelIndex label : pooled) sum += mass_g(label);
  return sum;
}

}  // namespace kerma
