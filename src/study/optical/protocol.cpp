#include "study/optical/protocol.hpp"

#include "core/units.hpp"
#include "io/text.hpp"
#include "study/optical/geometry_reader.hpp"

namespace kerma::optical {
namespace {

Boundary read_boundary(Node node, const Media& media) {
  node.allow({"outside_n", "fresnel", "specular"});
  const Node outside = node.get("outside_n", media.outside_n.value_or("1"));
  return {same_letters(outside.text(), "matched") ? 0 : outside.number(1, 5),
          node.get("fresnel", "true").flag(), node.get("specular", "true").flag()};
}

Cutoffs read_cutoffs(Node node) {
  node.allow({"roulette_below", "roulette_survival", "time_limit_ns"});
  Cutoffs cutoffs = {node.get("roulette_below", "1e-4").number(1e-12, 0.5),
                     node.get("roulette_survival", "0.1").number(0.01, 0.5)};
  if (cutoffs.roulette_below > cutoffs.survival)
    node.at("roulette_below").fail("it must not be above roulette_survival");
  if (const std::optional<Node> time = node.find("time_limit_ns")) cutoffs.time_ns = time->number(1e-6, 100);
  return cutoffs;
}

// Reads the pixels of the reflectance image. By default there is one pixel for each column of voxels. A mesh
// gets 128 x 128 pixels over its bounds, and layers get 128 x 128 pixels over a 20 mm square around the axis.
ReflectanceImage read_image(Node node, const Geometry& geometry) {
  node.allow({"centre_mm", "size_mm", "pixels", "ymc3d"});
  const std::vector<std::size_t> shape = geometry.shape();
  Vec3d centre = geometry.bounds().centre(),
        size = geometry.is_layered() ? Vec3d{20, 20, 0} : geometry.bounds().size();
  Vec3u pixels =
      shape.size() == 3 ? Vec3<std::size_t>{shape[2], shape[1], 0}.as<std::uint32_t>() : Vec3u{128, 128, 0};
  for (int axis = 0; axis < 2; ++axis) {
    const auto item = [&](Node pair) { return pair.items(2)[static_cast<std::size_t>(axis)]; };
    if (const std::optional<Node> given = node.find("centre_mm"))
      centre[axis] = item(*given).number(-1e5, 1e5);
    if (const std::optional<Node> given = node.find("size_mm")) size[axis] = item(*given).number(1e-5, 1e5);
    if (const std::optional<Node> given = node.find("pixels"))
      pixels[axis] = static_cast<std::uint32_t>(item(*given).count(1, 4096));
  }
  return {Bounds::around(centre, 0.5 * size), pixels.x, pixels.y, node.get("ymc3d", "false").flag()};
}

Exposure read_exposure(Node exposure, const Sources& sources, bool is_layered) {
  exposure.allow({"time_s", "power_mW", "area_cm2"});
  if (!is_layered) exposure.forbid({"area_cm2"}, "to voxels or a mesh, which have their own areas");
  if (is_layered && !exposure.find("area_cm2"))
    exposure.fail(
        "layers give the fluence under a wide beam, so give the area_cm2 over which the light is spread");
  if (sources.power_mW) exposure.forbid({"power_mW"}, "to sources that have their own power_mW");
  const double power_mW = sources.power_mW ? *sources.power_mW : exposure.at("power_mW").number(1e-12, 1e12);
  const double energy_J = 1e-3 * power_mW * exposure.at("time_s").number(1e-15, 1e9);
  return {energy_J,
          is_layered ? energy_J / exposure.at("area_cm2").number(1e-6, 1e6) : energy_J * kMmPerCm * kMmPerCm};
}

}  // namespace

Protocol read_protocol(Node file, InputFiles& all_inputs) {
  InputFiles inputs = all_inputs.fresh();
  file.allow({"study", "media", "geometry", "sources", "boundary", "physics", "reflectance", "interfaces",
              "exposure", "run"});
  Protocol protocol;
  protocol.run = read_run_keys(file.get("run", "{}"), {}, default_histories(file));
  fill_batches(protocol.run, 1, "round", inputs);
  protocol.media = read_media(file.at("media"), inputs);
  protocol.boundary = read_boundary(file.get("boundary", "{}"), protocol.media);
  protocol.cutoffs = read_cutoffs(file.get("physics", "{}"));
  protocol.geometry = read_geometry(file.at("geometry"), protocol.media, inputs);
  const Span<std::uint16_t> regions = protocol.geometry->regions();
  if (std::all_of(regions.data, regions.data + regions.size,
                  [](std::uint16_t region) { return region == kOutside; }))
    file.at("geometry").fail("all of it is outside");
  protocol.sources = read_sources(file.at("sources"), *protocol.geometry, protocol.media, inputs);
  protocol.image = read_image(file.get("reflectance", "{}"), *protocol.geometry);
  if (const std::optional<Node> list = file.find("interfaces"))
    protocol.interfaces = read_interfaces(*list, *protocol.geometry, protocol.media);
  if (file.find("exposure") || protocol.sources.power_mW)
    protocol.exposure = read_exposure(file.at("exposure"), protocol.sources, protocol.geometry->is_layered());
  static_cast<Origin&>(protocol) = Origin::of(file, inputs, true);
  all_inputs.add(inputs);
  return protocol;
}

}  // namespace kerma::optical
