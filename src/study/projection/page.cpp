#include "study/projection/page.hpp"

#include <fmt/format.h>

#include "plot/charts.hpp"
#include "plot/panels.hpp"
#include "study/common/page.hpp"
#include "study/common/spectrum_chart.hpp"
#include "study/ct/current_report.hpp"
#include "study/ct/scan_description.hpp"
#include "study/ct/scan_picture.hpp"
#include "study/projection/image_names.hpp"

namespace kerma::projection {
namespace {

std::string describe_point(Vec3d point) {
  // Adding zero turns -0 into 0.
  const auto plain = [](double value) { return std::round(value * 1e3) / 1e3 + 0; };
  return fmt::format("({:g}, {:g}, {:g})", plain(point.x), plain(point.y), plain(point.z));
}

Spectrum central_spectrum(const Protocol& protocol) {
  return protocol.scan ? protocol.scan->tube.spectrum_along({}) : protocol.point.spectrum;
}

std::string view_picture(const Protocol& protocol, const ImageStack& stack, std::size_t view) {
  const Rectangle& detector = protocol.views[view].detector;
  const double aspect = detector.height_mm / detector.width_mm;
  const std::array titles = {"Primary", "Single Compton", "Single Rayleigh", "Multiple scatter", "Total"};
  std::vector<Panel> panels;
  panels.reserve(titles.size() + 1);
  for (std::size_t kind = 0; kind < titles.size(); ++kind)
    panels.push_back({titles.at(kind), protocol.columns, stack.read(kImageKinds.at(kind), view), aspect});
  Panel ratio = {"Scatter to primary", protocol.columns, panels.back().values, aspect};
  for (std::size_t pixel = 0; pixel < ratio.values.size(); ++pixel) {
    const float primary = panels.front().values[pixel];
    ratio.values[pixel] = primary > 0 ? ratio.values[pixel] / primary - 1 : std::nanf("");
  }
  panels.push_back(std::move(ratio));
  if (protocol.traced_rays > 0)
    panels.push_back({"Primary, ray-traced", protocol.columns, stack.read(kRayTraced, view), aspect});
  return panels_picture("Images", panels);
}

}  // namespace

std::vector<Headline> describe_protocol(const Protocol& protocol) {
  const View& view = protocol.views.front();
  const Rectangle &detector = view.detector, &field = protocol.point.field;
  const Bounds box = protocol.phantom.geometry->frame().bounds();
  std::string beam = fmt::format("{:g} x {:g} mm around {} mm", field.width_mm, field.height_mm,
                                 describe_point(field.centre_mm));
  if (const std::optional<ct::Scan>& scan = protocol.scan)
    beam = fmt::format("the fan of {}: {:.3g} degrees, and {:g} mm wide at the isocentre",
                       scan->names.scanner, degrees(scan->tube.fan_angle), scan->tube.width_mm);
  std::vector<Headline> lines = {
      {"Phantom", fmt::format("{} labels, from {} to {} mm", protocol.phantom.labels.size(),
                              describe_point(box.low), describe_point(box.high))},
      {"Views", fmt::format("{}, each of {}{:g} histories. The rest describes the first.",
                            protocol.views.size(), protocol.run.precision ? "at most " : "",
                            static_cast<double>(protocol.histories_per_view()))},
      {"Source", fmt::format("at {} mm, with a mean energy of {:.1f} keV on its central ray",
                             describe_point(view.source_mm), mean_energy_keV(central_spectrum(protocol)))},
      {"Field", beam},
      {"Detector",
       fmt::format(
           "{} x {} pixels over {:g} x {:g} mm around {} mm. It counts photons that cross it towards {}.",
           protocol.columns, protocol.rows, detector.width_mm, detector.height_mm,
           describe_point(detector.centre_mm), describe_point(view.onward))}};
  if (const std::optional<ct::Precision>& precision = protocol.run.precision)
    lines.push_back(
        {"Precision", fmt::format("the run stops at an error of {:g}%", 100 * precision->rel_error)});
  if (protocol.scan) add_exposure(*protocol.scan, lines);
  return lines;
}

std::string projection_picture(const Protocol& protocol) {
  constexpr double kSide = 280, kPitch = 305;
  const View& view = protocol.views.front();
  const Bounds box = protocol.phantom.geometry->frame().bounds();
  Bounds all = box.joined({view.source_mm, view.source_mm});
  for (const Vec3d corner : view.detector.corners()) all = all.joined({corner, corner});
  const double scale = kSide / std::max({all.size().x, all.size().y, all.size().z});
  std::string drawing;
  double middle = kPitch / 2;
  for (const std::pair<int, int>& axes : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 2)}) {
    const auto place = [&](Vec3d point) {
      const Vec3d offset = scale * (point - all.centre());
      return svg::Point{middle + offset[axes.first],
                        30 + kSide / 2 + (axes.second == 1 ? offset.y : -offset.z)};
    };
    drawing += svg::text_at(
        middle, 16, "middle",
        fmt::format("{} to the right, {}", "xy"[axes.first], axes.second == 1 ? "y down" : "z up"));
    drawing += svg::rectangle(place(box.low), place(box.high), "fill='#ccc'");
    for (const Vec3d corner : (protocol.scan ? view.detector : protocol.point.field).corners())
      drawing += svg::polyline({place(view.source_mm), place(corner)}, "fill='none' stroke='#d55e00'");
    const std::array<Vec3d, 4> corners = view.detector.corners();
    drawing += svg::polyline(
        {place(corners[0]), place(corners[1]), place(corners[2]), place(corners[3]), place(corners[0])},
        "fill='none' stroke='#0072b2' stroke-width='3'");
    middle += kPitch;
  }
  drawing += svg::text_at(1.5 * kPitch, kSide + 54, "middle",
                          "Grey: the phantom's box. Orange: rays from the source. Blue: the detector.");
  return svg::document(3 * kPitch, kSide + 64, kScanPictureTitle, drawing);
}

std::string report_page(const std::string& title, const Protocol& protocol, const ResultData& result) {
  constexpr std::size_t kMostViews = 4;
  const std::size_t views = protocol.views.size(), shown = std::min(views, kMostViews);
  std::string html = "<h2>Images</h2>\n<p>Energy in each pixel, in eV for each photon of the view.</p>\n";
  for (std::size_t i = 0; i < shown; ++i) {
    const std::size_t view = i * views / shown;
    if (views > 1)
      html += fmt::format("<h3>View {} of 0 to {}, at {:g} degrees</h3>\n", view, views - 1,
                          protocol.views[view].angle_deg);
    html += view_picture(protocol, *result.images, view);
  }
  html += "<h2>The set-up</h2>\n" + projection_picture(protocol) + facts(describe_protocol(protocol)) +
          organ_doses(result);
  if (protocol.scan && protocol.scan->current.varies())
    html += "<h2>Tube current</h2>\n" + ct::current_charts(*protocol.scan);
  html += "<h2>Spectrum</h2>\n" + spectrum_chart({{"central ray", central_spectrum(protocol)}});
  return page_of("Projection", title, result, html);
}

}  // namespace kerma::projection
