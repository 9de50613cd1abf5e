#include "phantom/mesh/assemble_mesh.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "geometry/exact_mesh.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

std::vector<std::uint16_t> rows_of_elements(const MeshFile& file, const std::vector<Label>& labels,
                                            const GivenPath& table) {
  constexpr std::int32_t kNoRow = -1;
  std::vector<std::int32_t> row_of_id(kMaxLabelId + 1, kNoRow);
  for (std::size_t i = 0; i < labels.size(); ++i) row_of_id[labels[i].id] = static_cast<std::int32_t>(i);
  std::vector<std::uint16_t> rows;
  rows.reserve(file.labels.size());
  for (const std::int32_t id : file.labels) {
    const std::int32_t found =
        id < 0 || std::cmp_greater(id, kMaxLabelId) ? kNoRow : row_of_id[static_cast<std::size_t>(id)];
    if (found == kNoRow)
      throw InputError(
          fmt::format("{} has no material for the id {}, which element {} of {} has; the materials must be "
                      "numbered by the elements' ids",
                      table.value.string(), id, rows.size() + file.first_number, file.path.string()));
    rows.push_back(static_cast<std::uint16_t>(found));
  }
  return rows;
}

// Parts of a mesh that share no face may reach into each other. The surfaces then give another label than its
// own to an element's centre or, on the surface of a part, to a point near one of its corners. Elements too
// thin for a float to place a point in are passed over.
void refuse_overlaps(const Tetrahedra& mesh, const std::vector<std::uint16_t>& rows,
                     const Geometry& geometry) {
  const double least_mm = 20 * mesh.tolerance_mm();
  auto first = static_cast<std::uint32_t>(rows.size());
#pragma omp parallel for schedule(dynamic, 4096) reduction(min : first)
  for (std::uint32_t element = 0; element < rows.size(); ++element) {
    // Elements of label 0 may hold other parts, since that label is also what lies around the mesh.
    if (rows[element] == 0) continue;
    Vec3d centre;
    bool is_outer = false;
    for (std::uint32_t i = 0; i < 4; ++i) {
      centre = centre + 0.25 * mesh.nodes()[mesh.elements()[element][i]];
      is_outer = is_outer || mesh.other_side(4 * element + i) == Tetrahedra::kNoFace;
    }
    const auto is_foreign = [&](Vec3d point, double depth) {
      return geometry.label_at(point) != LabelIndex{rows[element]} &&
             depth * mesh.thickness_mm(element) > least_mm;
    };
    constexpr double kDepth = 0.02;
    const auto is_corner_foreign = [&](std::uint32_t node) {
      return is_foreign((1 - kDepth) * mesh.nodes()[node] + kDepth * centre, kDepth);
    };
    if (is_foreign(centre, 1) ||
        (is_outer && std::ranges::any_of(mesh.elements()[element], is_corner_foreign)))
      first = std::min(first, element);
  }
  if (first < rows.size()) mesh.fail(first, "overlaps another element");
}

}  // namespace

std::shared_ptr<const Geometry> mesh_geometry(LabelSurfaces surfaces, LabelSet& set) {
  if (surfaces.facets.empty())
    throw InputError("all of its elements have the id 0, which is the space around it");
  const std::vector<double> volumes = surfaces.volumes_mm3(set.labels.size());
  auto mesh = std::make_shared<const ExactMesh>(std::move(surfaces), set.labels.size());
  const Vec3d size = mesh->frame().bounds().size();
  const double whole_mm3 = size.x * size.y * size.z;
  for (std::size_t i = 0; i < volumes.size(); ++i) {
    const double volume = volumes[i] + (i == 0 ? whole_mm3 : 0);
    if (volume < -1e-9 * whole_mm3)
      throw InputError(i == 0
                           ? "its elements overlap, since they take more room than its box has"
                           : fmt::format("the surface of {} is inside out", quoted_text(set.labels[i].name)));
    set.labels[i].volume_mm3 = std::max(volume, 0.0);
  }
  return mesh;
}

PhantomData phantom_of_mesh(LabelSet set, MeshFile file, const GivenPath& table) {
  const std::vector<std::uint16_t> rows = rows_of_elements(file, set.labels, table);
  const Tetrahedra mesh = file.take_tetrahedra();
  try {
    std::shared_ptr<const Geometry> geometry = mesh_geometry(LabelSurfaces::of(mesh, rows), set);
    refuse_overlaps(mesh, rows, *geometry);
    return {std::move(set), std::move(geometry)};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.path.string(), error.what()));
  }
}

}  // namespace kerma
