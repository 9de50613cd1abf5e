#include "study/optical/sources.hpp"

#include <numeric>

#include "study/common/run_keys.hpp"
#include "study/optical/word_file.hpp"

namespace kerma::optical {
namespace {

using Shape = Emitter::Shape;

Vec3f place_of(const Node& node, const char* key) { return node.at(key).vector(-1e5, 1e5).as<float>(); }
float radius_of(const Node& radius) { return static_cast<float>(radius.number(0, 1e5)); }

float spread_of(const Node& emission) {
  constexpr std::array kSpreads = {Emitter::kAlongNormal, Emitter::kHemisphere, Emitter::kLambertian};
  return kSpreads.at(emission.choice({"normal", "uniform", "lambertian"}));
}

float sense_of(const Node& node) {
  return node.get("towards", "outside").choice({"outside", "inside"}) == 0 ? 1 : -1;
}

// With a and b at right angles to the axis.
Emitter about_axis(Vec3f origin, Vec3d axis, Shape shape, float radius_mm, float spread) {
  const Vec3f unit = normalised(axis).as<float>();
  return {origin, deflected(unit, 1, 0), deflected(unit, 1, 0.25F), axis.as<float>(), shape, radius_mm,
          spread};
}

// With a centre, it lies across its direction. Without one, it lies in the geometry's face at the lowest z.
Emitter read_field(const Node& node, const Geometry& geometry) {
  node.allow({"centre_mm", "size_mm", "radius_mm", "direction", "emission"});
  const Bounds box = geometry.bounds();
  const Vec3f centre = node.find("centre_mm") ? place_of(node, "centre_mm")
                                              : Vec3d{box.centre().x, box.centre().y, box.low.z}.as<float>();
  const Vec3d direction = read_direction(node.get("direction", "[0, 0, 1]"));
  const float spread = spread_of(node.get("emission", "normal"));
  const Vec3d normal = node.find("centre_mm") ? direction : Vec3d{0, 0, 1};
  if (const std::optional<Node> radius = node.find("radius_mm")) {
    node.forbid({"size_mm"}, "to a round field");
    Emitter disc = about_axis(centre, normal, Shape::kDisc, radius_of(*radius), spread);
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

Emitter read_emitter(const std::string& kind, const Node& node, const Geometry& geometry) {
  if (kind == "field") return read_field(node, geometry);
  if (kind == "pencil") {
    node.allow({"position_mm", "direction"});
    return {place_of(node, "position_mm"), {}, {}, read_direction(node.at("direction")).as<float>()};
  }
  if (kind == "point") {
    node.allow({"position_mm"});
    return {.origin = place_of(node, "position_mm"), .spread = Emitter::kIsotropic};
  }
  if (kind == "fibre") {
    node.allow({"position_mm", "direction", "half_angle_deg", "radius_mm"});
    const double versine = 1 - std::cos(radians(node.at("half_angle_deg").number(0, 180)));
    return about_axis(place_of(node, "position_mm"), read_direction(node.at("direction")), Shape::kDisc,
                      radius_of(node.get("radius_mm", "0")), static_cast<float>(versine));
  }
  if (kind == "ball") {
    node.allow({"centre_mm", "radius_mm", "emission", "towards"});
    const std::optional<Node> emission = node.find("emission");
    if (!emission) node.forbid({"towards"}, "to a ball that shines from its volume; give `emission`");
    return {.origin = place_of(node, "centre_mm"),
            .shape = emission ? Shape::kSphere : Shape::kBall,
            .radius_mm = (emission ? sense_of(node) : 1) * radius_of(node.at("radius_mm")),
            .spread = emission ? spread_of(*emission) : Emitter::kIsotropic};
  }
  node.allow(kind == "line" ? Node::Names{"from_mm", "to_mm"}
                            : Node::Names{"from_mm", "to_mm", "radius_mm", "emission"});
  const Vec3f from = place_of(node, "from_mm"), axis = place_of(node, "to_mm") - from;
  if (axis == Vec3f{}) node.at("to_mm").fail("the source has no length");
  if (kind == "line") return {.origin = from, .a = axis, .spread = Emitter::kIsotropic};
  return about_axis(from, axis.as<double>(), Shape::kCylinder, radius_of(node.at("radius_mm")),
                    spread_of(node.get("emission", "lambertian")));
}

Emitter emitter_of_element(const TetMesh& mesh, std::uint32_t element) {
  const auto node = [&](std::size_t i) { return mesh.nodes()[mesh.elements()[element][i]].as<float>(); };
  return {node(0), node(1) - node(0),  node(2) - node(0), node(3) - node(0), Shape::kTetrahedron,
          0,       Emitter::kIsotropic};
}

// Each emitter has its volume or area as its power. A surface's light starts just beyond it.
void add_region(const std::string& kind, const Node& node, const Geometry& geometry, const Media& media,
                Sources& sources) {
  node.allow(kind == "volume" ? Node::Names{"region"} : Node::Names{"region", "emission", "towards"});
  if (geometry.mesh() == nullptr) node.fail("this source needs a mesh");
  const TetMesh& mesh = *geometry.mesh();
  const MeshView view = mesh.view();
  const std::size_t region = media.named(node.at("region")) + 1;
  const float spread = kind == "volume" ? 0 : spread_of(node.get("emission", "lambertian"));
  const float sense = kind == "volume" ? 1 : sense_of(node);
  for (std::uint32_t face = 0; face < view.planes.size; ++face) {
    if (view.regions[face / 4] != region) continue;
    if (kind == "volume" && face % 4 == 0) {
      sources.emitters.push_back(emitter_of_element(mesh, face / 4));
      sources.powers.push_back(geometry.volume_mm3(face / 4));
    } else if (kind == "surface" && view.neighbours[face].region != region) {
      const Triangle corners = mesh.corners(face);
      const Vec3d a = corners[1] - corners[0], b = corners[2] - corners[0];
      const Vec3f normal = sense * view.planes[face].outward;
      sources.emitters.push_back({corners[0].as<float>() + 16 * view.tolerance_mm * normal, a.as<float>(),
                                  b.as<float>(), normal, Shape::kTriangle, 0, spread});
      sources.powers.push_back(norm(cross(a, b)));
    }
  }
}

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

Sources read_sources(const Node& node, const Geometry& geometry, const Media& media, InputFiles& inputs) {
  if (!node.is_list() && !node.is_mapping()) {
    inputs.record(node.path());
    return read_timos_sources(node.path(), geometry);
  }
  const Node::Names kinds = {"pencil", "field",    "point",  "fibre",  "line",
                             "ball",   "cylinder", "volume", "surface"};
  Node::Names keys = kinds;
  keys.emplace_back("power");
  Sources sources;
  for (const Node& source : node.is_list() ? node.items() : std::vector{node}) {
    source.allow(keys);
    const std::string& kind = sources.kinds.emplace_back(source.one_of(kinds));
    const auto first = static_cast<std::ptrdiff_t>(sources.powers.size());
    if (kind == "volume" || kind == "surface") {
      add_region(kind, source.at(kind), geometry, media, sources);
    } else {
      sources.emitters.push_back(read_emitter(kind, source.at(kind), geometry));
      sources.powers.push_back(1);
    }
    if (sources.emitters.size() > kMaxElements)
      source.fail(fmt::format("the sources have more than {} elements and faces", kMaxElements));
    const double size = std::accumulate(sources.powers.begin() + first, sources.powers.end(), 0.0);
    if (size == 0) source.fail("the mesh has no element of this region");
    const double scale = source.get("power", "1").number(1e-12, 1e12) / size;
    std::for_each(sources.powers.begin() + first, sources.powers.end(),
                  [&](double& power) { power *= scale; });
  }
  if (sources.emitters.empty()) node.fail("there is no source");
  return sources;
}

}  // namespace kerma::optical
