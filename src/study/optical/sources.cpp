#include "study/optical/sources.hpp"

#include <numeric>

#include "formats/word_file.hpp"
#include "study/common/run_keys.hpp"

namespace kerma::optical {
namespace {

using Shape = Emitter::Shape;

Vec3f read_position(Node node, const char* key) { return node.at(key).vector(-1e5, 1e5).as<float>(); }
float read_radius(Node radius) { return static_cast<float>(radius.number(0, 1e5)); }

float read_spread(Node emission) {
  constexpr std::array kSpreads = {Emitter::kAlongNormal, Emitter::kHemisphere, Emitter::kLambertian};
  return kSpreads.at(emission.choice({"normal", "uniform", "lambertian"}));
}

// Returns 1 for a surface that shines outwards, and -1 for one that shines inwards.
float read_sense(Node node) {
  return node.get("towards", "outside").choice({"outside", "inside"}) == 0 ? 1 : -1;
}

// Returns an emitter around an axis. Its vectors a and b are unit vectors at right angles to the axis and to
// each other.
Emitter about_axis(Vec3f origin, Vec3d axis, Shape shape, float radius_mm, float spread) {
  const Vec3f unit = normalised(axis).as<float>();
  return {origin, deflected(unit, 1, 0), deflected(unit, 1, 0.25F), axis.as<float>(), shape, radius_mm,
          spread};
}

// Reads a wide beam. If `centre_mm` is given, the field lies there, at right angles to the beam's direction.
// Otherwise it lies in the geometry's face at the lowest z.
Emitter read_field(Node node, const Geometry& geometry) {
  node.allow({"centre_mm", "size_mm", "radius_mm", "direction", "emission"});
  const Bounds box = geometry.bounds();
  const Vec3f centre = node.find("centre_mm") ? read_position(node, "centre_mm")
                                              : Vec3d{box.centre().x, box.centre().y, box.low.z}.as<float>();
  const Vec3d direction = read_direction(node.get("direction", "[0, 0, 1]"));
  const float spread = read_spread(node.get("emission", "normal"));
  const Vec3d normal = node.find("centre_mm") ? direction : Vec3d{0, 0, 1};
  if (const std::optional<Node> radius = node.find("radius_mm")) {
    node.forbid({"size_mm"}, "to a round field");
    Emitter disc = about_axis(centre, normal, Shape::kDisc, read_radius(*radius), spread);
    disc.c = direction.as<float>();
    return disc;
  }
  const std::optional<Node> size = node.find("size_mm");
  const Vec3d nearest = std::abs(normal.x) > 0.999 ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0};
  const Vec3d across = normalised(nearest - dot(nearest, normal) * normal);
  const Vec3f a = ((size ? size->items(2)[0].number(0, 1e5) : box.size().x) * across).as<float>();
  const Vec3f b =
      ((size ? size->items(2)[1].number(0, 1e5) : box.size().y) * cross(normal, across)).as<float>();
  return {centre - 0.5F * (a + b), a, b, direction.as<float>(), Shape::kParallelogram, 0, spread};
}

Emitter read_emitter(const std::string& kind, Node node, const Geometry& geometry) {
  if (kind == "field") return read_field(node, geometry);
  if (kind == "pencil") {
    node.allow({"position_mm", "direction"});
    return {read_position(node, "position_mm"), {}, {}, read_direction(node.at("direction")).as<float>()};
  }
  if (kind == "point") {
    node.allow({"position_mm"});
    return {.origin = read_position(node, "position_mm"), .spread = Emitter::kIsotropic};
  }
  if (kind == "fibre") {
    node.allow({"position_mm", "direction", "half_angle_deg", "radius_mm"});
    const double versine = 1 - std::cos(radians(node.at("half_angle_deg").number(0, 180)));
    return about_axis(read_position(node, "position_mm"), read_direction(node.at("direction")), Shape::kDisc,
                      read_radius(node.get("radius_mm", "0")), static_cast<float>(versine));
  }
  if (kind == "ball") {
    node.allow({"centre_mm", "radius_mm", "emission", "towards"});
    const std::optional<Node> emission = node.find("emission");
    if (!emission) node.forbid({"towards"}, "to a ball that shines from its volume; give `emission`");
    return {.origin = read_position(node, "centre_mm"),
            .shape = emission ? Shape::kSphere : Shape::kBall,
            .radius_mm = (emission ? read_sense(node) : 1) * read_radius(node.at("radius_mm")),
            .spread = emission ? read_spread(*emission) : Emitter::kIsotropic};
  }
  node.allow(kind == "line" ? Node::Names{"from_mm", "to_mm"}
                            : Node::Names{"from_mm", "to_mm", "radius_mm", "emission"});
  const Vec3f from = read_position(node, "from_mm"), axis = read_position(node, "to_mm") - from;
  if (axis == Vec3f{}) node.at("to_mm").fail("the source has no length");
  if (kind == "line") return {.origin = from, .a = axis, .spread = Emitter::kIsotropic};
  return about_axis(from, axis.as<double>(), Shape::kCylinder, read_radius(node.at("radius_mm")),
                    read_spread(node.get("emission", "lambertian")));
}

Emitter emitter_of_element(const TetMesh& mesh, std::uint32_t element) {
  const auto node = [&](std::size_t i) { return mesh.nodes()[mesh.elements()[element][i]].as<float>(); };
  return {node(0), node(1) - node(0),  node(2) - node(0), node(3) - node(0), Shape::kTetrahedron,
          0,       Emitter::kIsotropic};
}

// A region of a mesh that shines from its whole volume or from its surface.
struct RegionSource {
  bool is_volume = false;
  std::uint16_t region = 0;
  float spread = 0;  // A surface's light has this Emitter::spread.
  float sense = 1;   // A surface shines outwards if this is 1, and inwards if it is -1.
};

RegionSource read_region_source(const std::string& kind, Node node, const Geometry& geometry,
                                const Media& media) {
  node.allow(kind == "volume" ? Node::Names{"region"} : Node::Names{"region", "emission", "towards"});
  if (geometry.mesh() == nullptr) node.fail("this source needs a mesh");
  const std::uint16_t region = read_region(node.at("region"), media);
  if (kind == "volume") return {true, region};
  return {false, region, read_spread(node.get("emission", "lambertian")), read_sense(node)};
}

// Adds an emitter for each tetrahedron of the region, or for each triangle of its surface. An emitter's power
// is in proportion to its volume or area. A surface's light starts just off the surface, on the side that it
// shines towards.
void add_region_emitters(const RegionSource& source, const TetMesh& mesh, Sources& sources) {
  const MeshView view = mesh.view();
  for (std::uint32_t face = 0; face < view.planes.size; ++face) {
    if (view.regions[face / 4] != source.region) continue;
    if (source.is_volume && face % 4 == 0) {
      sources.emitters.push_back(emitter_of_element(mesh, face / 4));
      sources.powers.push_back(std::max(0.0, mesh.volume_mm3(face / 4)));
    } else if (!source.is_volume && view.neighbours[face].region != source.region) {
      const Triangle corners = mesh.corners(face);
      const Vec3d a = corners[1] - corners[0], b = corners[2] - corners[0];
      const Vec3f normal = source.sense * view.planes[face].outward;
      sources.emitters.push_back({corners[0].as<float>() + 16 * view.tolerance_mm * normal, a.as<float>(),
                                  b.as<float>(), normal, Shape::kTriangle, 0, source.spread});
      sources.powers.push_back(norm(cross(a, b)));
    }
  }
}

// Reads a source file of TIM-OS. Type 1 is an isotropic point, type 2 is a glowing tetrahedron, and type 11
// is a pencil beam.
Sources read_timos_sources(const std::filesystem::path& path, const Geometry& geometry) {
  WordFile file(path);
  if (geometry.mesh() == nullptr) file.fail("the sources of TIM-OS need a mesh");
  Sources sources = {{}, {}, {"those of " + path.filename().string()}};
  for (std::uint32_t left = file.whole(1, kMaxElements, "the count of sources"); left > 0; --left) {
    const std::uint32_t type = file.whole(1, 99, "the type of a source");
    if (type != 1 && type != 2 && type != 11)
      file.fail(fmt::format(
          "sources of type {} are not read; 1, 2 and 11 are. For a surface, use the source `surface`", type));
    const std::uint32_t element =
        type == 1 ? 0 : file.whole(1, geometry.regions().size, "the number of an element") - 1;
    Emitter emitter =
        type == 2 ? emitter_of_element(*geometry.mesh(), element)
                  : Emitter{.origin = file.three("a position").as<float>(), .spread = Emitter::kIsotropic};
    if (type == 11) {
      const Vec3d direction = file.three("a direction");
      if (norm(direction) < 1e-6) file.fail("the direction has no length");
      emitter = {emitter.origin, {}, {}, normalised(direction).as<float>()};
    }
    sources.emitters.push_back(emitter);
    sources.powers.push_back(file.real("a count of photons"));
    if (sources.powers.back() <= 0) file.fail("a source's count of photons must be above zero");
  }
  file.require_end();
  return sources;
}

}  // namespace

Sources read_sources(Node node, const Geometry& geometry, const Media& media, InputFiles& inputs) {
  if (!node.is_list() && !node.is_mapping()) {
    inputs.record(node.path());
    return read_timos_sources(node.path(), geometry);
  }
  const Node::Names kinds = {"pencil", "field",    "point",  "fibre",  "line",
                             "ball",   "cylinder", "volume", "surface"};
  Node::Names keys = kinds;
  keys.insert(keys.end(), {"power", "power_mW"});
  Sources sources;
  for (Node source : node.is_list() ? node.items() : std::vector{node}) {
    source.allow(keys);
    const std::string& kind = sources.kinds.emplace_back(source.one_of(kinds));
    const auto first = static_cast<std::ptrdiff_t>(sources.powers.size());
    if (kind == "volume" || kind == "surface") {
      const RegionSource region = read_region_source(kind, source.at(kind), geometry, media);
      add_region_emitters(region, *geometry.mesh(), sources);
    } else {
      sources.emitters.push_back(read_emitter(kind, source.at(kind), geometry));
      sources.powers.push_back(1);
    }
    if (sources.emitters.size() > kMaxElements)
      source.fail(fmt::format("the sources have more than {} elements and faces", kMaxElements));
    const double size = std::accumulate(sources.powers.begin() + first, sources.powers.end(), 0.0);
    if (size == 0) source.fail("the mesh has no element of this region");
    const std::optional<Node> absolute = source.find("power_mW");
    if (absolute) source.forbid({"power"}, "with power_mW");
    if (sources.kinds.size() > 1 && absolute.has_value() != sources.power_mW.has_value())
      source.fail("give power_mW for every source, or for none");
    const double power = (absolute ? *absolute : source.get("power", "1")).number(1e-12, 1e12),
                 scale = power / size;
    if (absolute) sources.power_mW = sources.power_mW.value_or(0) + power;
    std::for_each(sources.powers.begin() + first, sources.powers.end(), [&](double& own) { own *= scale; });
  }
  if (sources.emitters.empty()) node.fail("there is no source");
  return sources;
}

}  // namespace kerma::optical
