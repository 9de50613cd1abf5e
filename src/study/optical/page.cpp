#include "study/optical/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "plot/charts.hpp"
#include "plot/panels.hpp"
#include "study/common/page.hpp"

namespace kerma::optical {
namespace {

// Returns the voxel or tetrahedron at a point, or kNoCell if there is none.
std::uint32_t optical_cell_at(const AnySpace& any, Vec3d point_mm) {
  if (const auto* mesh = std::get_if<MeshSpace>(&any))
    return mesh->mesh.locate(point_mm.as<float>() - mesh->centre_mm);
  const auto& voxels = std::get<VoxelSpace>(any);
  return voxels.cell({{}, ((point_mm.as<float>() - voxels.corner_mm) / voxels.voxel_mm).as<int>()});
}

// Returns a section across each axis. All three pass through the brightest point of a coarse grid.
std::vector<Panel> fluence_sections(const Geometry& geometry, const std::vector<float>& fluence) {
  constexpr std::uint32_t kTried = 64, kPixels = 280;
  const Bounds box = geometry.bounds();
  const AnySpace space = geometry.space();
  const auto at = [&](Vec3d point) {
    const std::uint32_t cell = optical_cell_at(space, point);
    return cell == kNoCell ? std::nanf("") : fluence[cell];
  };
  Vec3d brightest = box.centre();
  float most = 0;
  GridFrame{{kTried, kTried, kTried}, (1.0 / kTried) * box.size(), box.centre()}.for_each_voxel(
      box, [&](std::size_t, Vec3d point) {
        if (!(at(point) > most)) return;
        most = at(point);
        brightest = point;
      });
  std::vector<Panel> panels;
  for (const Vec3<int> axes : {Vec3<int>{0, 2, 1}, Vec3<int>{1, 2, 0}, Vec3<int>{0, 1, 2}}) {
    Panel panel = {fmt::format("{} = {:.4g} mm; {} to the right, {} down", "xyz"[axes.z], brightest[axes.z],
                               "xyz"[axes.x], "xyz"[axes.y]),
                   kPixels,
                   {},
                   box.size()[axes.y] / box.size()[axes.x],
                   Panel::Scale::kLogarithmic};
    Vec3d point = brightest;
    for (std::uint32_t line = 0; line < kPixels; ++line) {
      point[axes.y] = box.low[axes.y] + (line + 0.5) / kPixels * box.size()[axes.y];
      for (std::uint32_t column = 0; column < kPixels; ++column) {
        point[axes.x] = box.low[axes.x] + (column + 0.5) / kPixels * box.size()[axes.x];
        panel.values.push_back(at(point));
      }
    }
    panels.push_back(std::move(panel));
  }
  return panels;
}

std::string fluence_picture(const Geometry& geometry, const std::vector<float>& fluence) {
  if (!geometry.is_layered())
    return "<p>In 1/mm², for each unit of launched light.</p>\n" +
           panels_picture("Fluence", fluence_sections(geometry, fluence));
  Curve curve;
  double depth_mm = 0;
  for (std::uint32_t cell = 0; cell < fluence.size(); ++cell) {
    curve.points.push_back({depth_mm, fluence[cell]});
    curve.points.push_back({depth_mm += geometry.volume_mm3(cell), fluence[cell]});
  }
  return line_chart("Fluence", "Depth (mm)", "Fluence over that of a wide beam", {curve});
}

std::string regions_part(const ResultData& result) {
  constexpr std::size_t kMostCurves = 8;
  const std::vector<std::string>& names = result.values<std::string>("regions/name");
  const std::vector<double>&levels = result.values<double>("dvh/fluence_per_mm2"),
        &shares = result.values<double>("dvh/volume_fraction");
  std::vector<Headline> lines;
  std::vector<Curve> curves;
  for (std::size_t region = 0; region < names.size(); ++region) {
    const auto value = [&](const std::string& name) {
      return result.values<double>("regions/" + name)[region];
    };
    if (value("volume_mm3") == 0) continue;
    const double error = value("rel_std_error");
    lines.push_back(
        {names[region],
         std::isnan(error)
             ? "no light reached it"
             : fmt::format("absorbs {:.4g} ± {:.2f}% in {:.4g} mm³, at a mean fluence of {:.4g} /mm²",
                           value("absorbed"), 100 * error, value("volume_mm3"),
                           value("mean_fluence_per_mm2"))});
    if (!std::isnan(error) && result.find("energy_emitted") != nullptr)
      lines.back().value += fmt::format(", or {:.4g} J/cm²", value("mean_fluence_J_per_cm2"));
    if (curves.size() == kMostCurves) continue;
    curves.push_back({names[region], {}});
    const double* const region_shares = &shares[region * levels.size()];
    for (std::size_t level = 1; level + 1 < levels.size() && region_shares[level - 1] > 0; ++level) {
      if (region_shares[level + 1] < region_shares[0])
        curves.back().points.push_back({std::log10(levels[level]), 100 * region_shares[level]});
    }
  }
  return "<h2>Regions</h2>\n" + facts(lines) +
         line_chart("Dose-volume histograms", "log10 of the fluence in 1/mm²",
                    "Volume with at least that (%)", curves, false);
}

std::string interfaces_part(const ResultData& result) {
  if (result.find_array("interfaces/from") == nullptr) return "";
  const std::vector<std::string>&from = result.values<std::string>("interfaces/from"),
        &to = result.values<std::string>("interfaces/to");
  std::vector<Headline> lines;
  lines.reserve(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) {
    lines.push_back({fmt::format("{} to {}", from[i], to[i]),
                     fmt::format("{:.4g} of the light crosses {:.4g} mm²",
                                 result.values<double>("interfaces/crossing")[i],
                                 result.values<double>("interfaces/area_mm2")[i])});
  }
  return "<h2>Interfaces</h2>\n" + facts(lines);
}

}  // namespace

std::vector<Headline> describe_protocol(const Protocol& protocol) {
  const Geometry& geometry = *protocol.geometry;
  const Bounds box = geometry.bounds();
  const std::array kinds = {"bins of depth", "voxels", "tetrahedra"};
  const std::size_t kind = geometry.space().index();
  const std::string across =
      fmt::format("x from {:g} to {:g}, y from {:g} to {:g}, ", box.low.x, box.high.x, box.low.y, box.high.y);
  const Boundary& boundary = protocol.boundary;
  std::vector<Headline> lines = {
      {"Geometry", fmt::format("{} {}, with {}z from {:g} to {:g} mm", geometry.regions().size,
                               kinds.at(kind), kind == 0 ? "" : across, box.low.z, box.high.z)},
      {"Sources", fmt::format("{}", fmt::join(protocol.sources.kinds, ", "))},
      {"Boundaries",
       !boundary.fresnel
           ? "no reflection and no refraction"
           : fmt::format("Fresnel, {} specular loss on entry; outside, n is {}",
                         boundary.specular ? "with" : "without",
                         boundary.outside_n == 0 ? "matched" : fmt::format("{:g}", boundary.outside_n))},
      {"Packets",
       fmt::format(
           "{:g}{}", static_cast<double>(protocol.run.histories),
           protocol.cutoffs.time_ns ? fmt::format(", stopped at {:g} ns", *protocol.cutoffs.time_ns) : "")}};
  if (protocol.exposure)
    lines.push_back({"Exposure", fmt::format("{:g} J in all", protocol.exposure->energy_J)});
  if (const Interfaces& scored = protocol.interfaces; !scored.faces.empty())
    lines.push_back({"Interfaces", fmt::format("{}, with {} faces", scored.directions.size() / 2,
                                               scored.faces.size() / 2)});
  for (const Tissue& tissue : protocol.media.tissues)
    lines.push_back({"Medium", fmt::format("{}: mua {:g} and mus {:g} /mm, g {:g}, n {:g}", tissue.name,
                                           tissue.mua_per_mm, tissue.mus_per_mm, tissue.g, tissue.n)});
  return lines;
}

std::string report_page(const std::string& title, const Protocol& protocol, const ResultData& result) {
  const Vec3d size = protocol.image.bounds.size();
  const Panel image = {fmt::format("{:.4g} x {:.4g} mm; x to the right, y down", size.x, size.y),
                       protocol.image.columns, result.values<float>("reflectance/fraction"), size.y / size.x,
                       Panel::Scale::kLogarithmic};
  return page_of("Light", title, result,
                 "<h2>The set-up</h2>\n" + facts(describe_protocol(protocol)) + "<h2>Fluence</h2>\n" +
                     fluence_picture(*protocol.geometry, result.values<float>("cells/fluence_per_mm2")) +
                     regions_part(result) + interfaces_part(result) +
                     "<h2>Diffuse reflectance</h2>\n<p>The share of the launched light that leaves through "
                     "each pixel of the top.</p>\n" +
                     panels_picture("Diffuse reflectance", {image}));
}

}  // namespace kerma::optical
