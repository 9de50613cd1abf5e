#include "study/optical/geometry.hpp"

#include <fmt/format.h>

#include "io/vtk_writer.hpp"

namespace kerma::optical {
namespace {

// Returns one face of a box. For `side` from 0 to 5, the face's outward normal points towards -x, +x, -y, +y,
// -z and +z.
Face face_of_box(const Bounds& box, std::uint32_t side) {
  const int axis = static_cast<int>(side / 2);
  const bool high = side % 2 == 1;
  Face face = {std::vector(4, box.low)};
  for (Vec3d& corner : face.corners) corner[axis] = (high ? box.high : box.low)[axis];
  const int first = (axis + (high ? 1 : 2)) % 3, second = (axis + (high ? 2 : 1)) % 3;
  face.corners[1][first] = face.corners[2][first] = box.high[first];
  face.corners[2][second] = face.corners[3][second] = box.high[second];
  return face;
}

class Layers final : public Geometry {
 public:
  Layers(const std::vector<double>& depths_mm, std::vector<std::uint16_t> regions)
      : regions_(std::move(regions)) {
    for (const double depth : depths_mm) depths_mm_.push_back(static_cast<float>(depth));
  }

  AnySpace space() const override { return LayerSpace{Span(depths_mm_), regions()}; }
  Bounds bounds() const override { return {{-0.5, -0.5, 0}, {0.5, 0.5, depths_mm_.back()}}; }
  std::vector<std::size_t> shape() const override { return {regions_.size()}; }
  Span<std::uint16_t> regions() const override { return Span(regions_); }
  double volume_mm3(std::uint32_t cell) const override {
    return double{depths_mm_[cell + 1]} - depths_mm_[cell];
  }
  std::vector<std::uint32_t> surface() const override { return {4, kSides * (regions().size - 1) + 5}; }
  std::uint32_t region_beyond(std::uint32_t key) const override {
    if (key % kSides < 4) return regions_[key / kSides];
    return LayerSpace{Span(depths_mm_), regions()}
        .beyond({{}, key / kSides}, {0, 0, key % 2 == 1 ? 1.F : -1.F}, 2)
        .region;
  }
  Face face(std::uint32_t key) const override {
    return face_of_box({{-0.5, -0.5, depths_mm_[key / kSides]}, {0.5, 0.5, depths_mm_[key / kSides + 1]}},
                       key % kSides);
  }
  std::string vtk_cells() const override {
    const std::vector<float> across = {-0.5F, 0.5F};
    return fmt::format("DATASET RECTILINEAR_GRID\nDIMENSIONS 2 2 {}\n", depths_mm_.size()) +
           vtk::block("X_COORDINATES 2 float", across) + vtk::block("Y_COORDINATES 2 float", across) +
           vtk::block(fmt::format("Z_COORDINATES {} float", depths_mm_.size()), depths_mm_);
  }

 private:
  std::vector<float> depths_mm_;
  std::vector<std::uint16_t> regions_;
};

class Voxels final : public Geometry {
 public:
  Voxels(const GridFrame& frame, std::vector<std::uint16_t> regions, Sides sides)
      : frame_(frame), regions_(std::move(regions)), sides_(sides) {}

  AnySpace space() const override { return view(); }
  Bounds bounds() const override { return frame_.bounds(); }
  std::vector<std::size_t> shape() const override { return {frame_.shape.z, frame_.shape.y, frame_.shape.x}; }
  Span<std::uint16_t> regions() const override { return Span(regions_); }
  double volume_mm3(std::uint32_t /*cell*/) const override { return frame_.voxel_volume_mm3(); }

  std::vector<std::uint32_t> surface() const override {
    const VoxelSpace voxels = view();
    std::vector<std::uint32_t> keys;
    for (std::uint32_t cell = 0; cell < regions_.size(); ++cell) {
      const VoxelSpace::Place place = {{}, voxel_of(cell).as<int>()};
      for (std::uint32_t side = 0; side < kSides && regions_[cell] != kOutside; ++side) {
        const float sign = side % 2 == 1 ? 1 : -1;
        if (voxels.beyond(place, {sign, sign, sign}, side / 2).region == kOutside)
          keys.push_back(kSides * cell + side);
      }
    }
    return keys;
  }

  std::uint32_t region_beyond(std::uint32_t key) const override {
    const float sign = key % 2 == 1 ? 1 : -1;
    return view().beyond({{}, voxel_of(key / kSides).as<int>()}, {sign, sign, sign}, key % kSides / 2).region;
  }

  Face face(std::uint32_t key) const override {
    return face_of_box(Bounds::around(frame_.voxel_centre_mm(voxel_of(key / kSides)), 0.5 * frame_.voxel_mm),
                       key % kSides);
  }
  std::string vtk_cells() const override {
    const auto three = [](auto vector) { return fmt::format("{} {} {}", vector.x, vector.y, vector.z); };
    return fmt::format("DATASET STRUCTURED_POINTS\nDIMENSIONS {}\nORIGIN {}\nSPACING {}\n",
                       three(frame_.shape + Vec3u{1, 1, 1}), three(bounds().low), three(frame_.voxel_mm));
  }

 private:
  VoxelSpace view() const {
    return {regions(), frame_.shape.as<int>(), frame_.voxel_mm.as<float>(), bounds().low.as<float>(), sides_};
  }
  Vec3u voxel_of(std::uint32_t cell) const {
    return {cell % frame_.shape.x, cell / frame_.shape.x % frame_.shape.y,
            cell / frame_.shape.x / frame_.shape.y};
  }

  GridFrame frame_;
  std::vector<std::uint16_t> regions_;
  Sides sides_;
};

class MeshGeometry final : public Geometry {
 public:
  explicit MeshGeometry(TetMesh mesh) : mesh_(std::move(mesh)) {}

  AnySpace space() const override { return MeshSpace{mesh_.view(), bounds().centre().as<float>()}; }
  Bounds bounds() const override { return mesh_.bounds(); }
  std::vector<std::size_t> shape() const override { return {mesh_.elements().size()}; }
  Span<std::uint16_t> regions() const override { return mesh_.view().regions; }
  double volume_mm3(std::uint32_t cell) const override { return std::max(0.0, mesh_.volume_mm3(cell)); }
  const TetMesh* mesh() const override { return &mesh_; }

  std::vector<std::uint32_t> surface() const override {
    const Span<SurfaceTriangle> triangles = mesh_.view().triangles;
    std::vector<std::uint32_t> keys(triangles.size);
    for (std::uint32_t i = 0; i < triangles.size; ++i)
      keys[i] = triangles[i].face / 4 * kSides + triangles[i].face % 4;
    return keys;
  }

  std::uint32_t region_beyond(std::uint32_t key) const override {
    const MeshView view = mesh_.view();
    return key % kSides < 4 ? view.neighbours[key / kSides * 4 + key % kSides].region
                            : view.regions[key / kSides];
  }

  Face face(std::uint32_t key) const override {
    const Triangle corners = mesh_.corners(key / kSides * 4 + key % kSides);
    return {{corners.begin(), corners.end()}};
  }

  std::string vtk_cells() const override {
    constexpr std::uint32_t kTetrahedron = 10;
    std::vector<double> points;
    for (const Vec3d node : mesh_.nodes()) points.insert(points.end(), {node.x, node.y, node.z});
    std::vector<std::uint32_t> cells;
    for (const Element& nodes : mesh_.elements())
      cells.insert(cells.end(), {4, nodes[0], nodes[1], nodes[2], nodes[3]});
    const std::size_t count = mesh_.elements().size();
    return "DATASET UNSTRUCTURED_GRID\n" +
           vtk::block(fmt::format("POINTS {} double", mesh_.nodes().size()), points) +
           vtk::block(fmt::format("CELLS {} {}", count, cells.size()), cells) +
           vtk::block(fmt::format("CELL_TYPES {}", count), std::vector(count, kTetrahedron));
  }

 private:
  TetMesh mesh_;
};

}  // namespace

std::unique_ptr<Geometry> make_layers(const std::vector<double>& depths_mm,
                                      std::vector<std::uint16_t> regions) {
  return std::make_unique<Layers>(depths_mm, std::move(regions));
}

std::unique_ptr<Geometry> make_voxels(const GridFrame& frame, std::vector<std::uint16_t> regions,
                                      Sides sides) {
  return std::make_unique<Voxels>(frame, std::move(regions), sides);
}

std::unique_ptr<Geometry> make_mesh(TetMesh mesh) { return std::make_unique<MeshGeometry>(std::move(mesh)); }

}  // namespace kerma::optical
