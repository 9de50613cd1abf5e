#include "study/optical/maps.hpp"

#include <fmt/format.h>

#include "core/index.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "io/vtk_writer.hpp"
#include "result/estimates.hpp"

namespace kerma::optical {
namespace {

using Floats = std::vector<float>;

// Adds the maps to a result. The run's cell tally holds the geometry's cells, then the faces of its surface,
// the pixels of the reflectance image, and the inner faces.
class Maps {
 public:
  Maps(const Problem& problem, ResultData& result)
      : protocol_(problem.protocol()),
        geometry_(*protocol_.geometry),
        tables_(problem.job().tables),
        result_(result),
        histories_(result.quantity("histories")) {}

  // Adds the fluence in each cell, which is the weighted path length in it divided by its volume.
  void add_cells() {
    const Span<std::uint16_t> regions = geometry_.regions();
    const bool layered = geometry_.is_layered();
    Floats absorbed, errors, numbers, volumes;
    for (std::uint32_t cell = 0; cell < regions.size; ++cell) {
      const Medium medium = tables_.media[regions[cell]];
      const CellSums sums = sums_of(cell);
      const double path_mm = sums.sum > 0 ? sums.sum / medium.quanta_per_mm / histories_ : 0,
                   volume = geometry_.volume_mm3(cell);
      absorbed.push_back(static_cast<float>(path_mm * medium.absorption_per_mm));
      fluence_.push_back(regions[cell] != kOutside && volume > 0 ? static_cast<float>(path_mm / volume)
                                                                 : std::nanf(""));
      errors.push_back(layered ? error_of_layer(cell) : sums.rel_std_error(histories_));
      volumes.push_back(static_cast<float>(volume));
      numbers.push_back(regions[cell]);
    }
    add_arrays("cells", geometry_.shape(), "fluence.vtk", geometry_.vtk_cells(),
               {{"fluence_per_mm2", &fluence_},
                {"absorbed", &absorbed},
                {"rel_std_error", &errors},
                {"region", &numbers}});
    if (geometry_.shape().size() == 1)
      result_.arrays.push_back({"cells/volume_mm3", geometry_.shape(), volumes});
    add_bounds("cells", geometry_.bounds());
  }

  void add_surface() {
    add_faces("faces", "exitance", "exitance.vtk",
              {tables_.surface.data, tables_.surface.data + tables_.surface.size}, tables_.first_face, {});
  }

  // Adds the light that crosses between the chosen regions, for each face and for each direction as a whole.
  void add_interfaces(std::uint32_t first_bin) {
    const Interfaces& interfaces = protocol_.interfaces;
    const std::size_t count = interfaces.directions.size();
    if (count == 0) return;
    std::vector<std::uint32_t> keys;
    Floats rows;
    std::vector<double> areas(count), crossing, means, errors;
    for (const InnerFace& face : interfaces.faces) {
      keys.push_back(face.key);
      rows.push_back(static_cast<float>(face.bin));
      areas[face.bin] += geometry_.face(face.key).area_mm2();
    }
    add_faces("inner_faces", "crossing", "interfaces.vtk", keys, tables_.first_inner_face,
              {{"interface", &rows}});
    std::vector<std::string> from, to;
    std::string csv =
        "from,to,area_mm2,crossing,mean_crossing_per_mm2,rel_std_error" + in_joules("mean_crossing");
    for (std::uint32_t i = 0; i < count; ++i) {
      const Estimate light = result_.energy.per_history({first_bin + i});
      from.push_back(protocol_.media.tissues[interfaces.directions[i].from - 1U].name);
      to.push_back(protocol_.media.tissues[interfaces.directions[i].to - 1U].name);
      crossing.push_back(light.mean / kQuantaPerWeight);
      means.push_back(crossing[i] / areas[i]);
      errors.push_back(light.rel_std_error.value_or(std::nan("")));
      csv += fmt::format("{},{},{},{},{},{}{}", csv_text(from[i]), csv_text(to[i]), csv_number(areas[i]),
                         csv_number(crossing[i]), csv_number(means[i]), csv_number(light.rel_std_error),
                         in_joules(means[i]));
    }
    result_.add_file("interfaces.csv", csv);
    result_.arrays.insert(result_.arrays.end(), {{"interfaces/from", {count}, from},
                                                 {"interfaces/to", {count}, to},
                                                 {"interfaces/area_mm2", {count}, areas},
                                                 {"interfaces/crossing", {count}, crossing},
                                                 {"interfaces/rel_std_error", {count}, errors}});
    add_per_area("interfaces/mean_crossing", means);
  }

  void add_reflectance() {
    const ReflectanceImage& image = protocol_.image;
    std::string ymc3d;
    const auto put = [&](auto value) { ymc3d.append(reinterpret_cast<const char*>(&value), sizeof value); };
    for (const std::uint32_t word : {2U, image.columns, image.rows}) put(word);
    for (const double size : {image.bounds.size().x / image.columns, image.bounds.size().y / image.rows})
      put(size);
    Floats fractions, errors;
    for (std::uint32_t pixel = 0; pixel < image.columns * image.rows; ++pixel) {
      const CellSums sums = sums_of(tables_.first_face + tables_.surface.size + pixel);
      const double fraction = sums.sum / kQuantaPerWeight / histories_;
      put(fraction);
      fractions.push_back(static_cast<float>(fraction));
      errors.push_back(sums.rel_std_error(histories_));
    }
    result_.arrays.push_back({"reflectance/fraction", {image.rows, image.columns}, std::move(fractions)});
    result_.arrays.push_back({"reflectance/rel_std_error", {image.rows, image.columns}, std::move(errors)});
    add_bounds("reflectance", image.bounds);
    if (image.for_ymc3d) result_.add_file("reflectance_drs.bin", std::move(ymc3d));
  }

  // Adds the totals of each region. This needs the fluences that add_cells() finds, so it must be called
  // after add_cells().
  void add_regions() {
    const std::vector<Tissue>& tissues = protocol_.media.tissues;
    const std::size_t count = tissues.size();
    const Span<std::uint16_t> regions = geometry_.regions();
    std::vector<double> volumes(count), fluences(count), absorbed, errors;
    for (std::uint32_t cell = 0; cell < regions.size; ++cell) {
      if (std::isnan(fluence_[cell])) continue;
      volumes[regions[cell] - 1U] += geometry_.volume_mm3(cell);
      fluences[regions[cell] - 1U] += geometry_.volume_mm3(cell) * fluence_[cell];
    }
    std::vector<std::string> names;
    std::string csv =
        "region,volume_mm3,absorbed,mean_fluence_per_mm2,rel_std_error" + in_joules("mean_fluence");
    for (std::uint32_t i = 0; i < count; ++i) {
      const Estimate path = result_.energy.per_history({row(Fate::kCount) + i});
      names.push_back(tissues[i].name);
      absorbed.push_back(path.mean * tables_.media[i + 1].absorption_per_mm /
                         tables_.media[i + 1].quanta_per_mm);
      errors.push_back(path.rel_std_error.value_or(std::nan("")));
      fluences[i] /= volumes[i];
      csv += fmt::format("{},{},{},{},{}{}", csv_text(names[i]), csv_number(volumes[i]),
                         csv_number(absorbed[i]), volumes[i] > 0 ? csv_number(fluences[i]) : "",
                         csv_number(path.rel_std_error), in_joules(fluences[i]));
    }
    result_.add_file("regions.csv", csv);
    result_.arrays.insert(result_.arrays.end(), {{"regions/name", {count}, names},
                                                 {"regions/volume_mm3", {count}, volumes},
                                                 {"regions/absorbed", {count}, absorbed},

                                                 {"regions/rel_std_error", {count}, errors}});
    add_per_area("regions/mean_fluence", fluences);
    add_histograms(volumes);
  }

 private:
  using NamedArrays = std::vector<std::pair<std::string, const Floats*>>;

  double joules_per_cm2() const { return protocol_.exposure.value_or(Exposure{}).joules_per_cm2; }

  // These two end the header or a row of a table, with a column in J/cm2 if the exposure is known.
  std::string in_joules(const char* quantity) const {
    return protocol_.exposure ? fmt::format(",{}_J_per_cm2\n", quantity) : "\n";
  }
  std::string in_joules(double per_mm2) const {
    if (!protocol_.exposure) return "\n";
    return fmt::format(",{}\n", std::isnan(per_mm2) ? "" : csv_number(per_mm2 * joules_per_cm2()));
  }

  void add_per_area(const std::string& quantity, std::vector<double> per_mm2) {
    result_.arrays.push_back({quantity + "_per_mm2", {per_mm2.size()}, per_mm2});
    if (!protocol_.exposure) return;
    for (double& value : per_mm2) value *= joules_per_cm2();
    result_.arrays.push_back({quantity + "_J_per_cm2", {per_mm2.size()}, per_mm2});
  }

  // Adds the light through each of these faces, whose sums follow each other from the cell `first` on.
  void add_faces(const std::string& group, const std::string& quantity, const char* file,
                 const std::vector<std::uint32_t>& keys, std::uint32_t first, NamedArrays arrays) {
    const std::size_t count = keys.size();
    Floats light, areas, errors, centres, points;
    std::vector<std::uint32_t> polygons;
    std::vector<std::uint64_t> cells;
    for (const std::uint32_t key : keys) {
      const Face face = geometry_.face(key);
      const CellSums sums = sums_of(first++);
      light.push_back(static_cast<float>(sums.sum / kQuantaPerWeight / histories_ / face.area_mm2()));
      areas.push_back(static_cast<float>(face.area_mm2()));
      errors.push_back(sums.rel_std_error(histories_));
      cells.push_back(key / kSides);
      polygons.push_back(static_cast<std::uint32_t>(face.corners.size()));
      Vec3f centre;
      for (const Vec3d exact : face.corners) {
        const Vec3f corner = exact.as<float>();
        polygons.push_back(static_cast<std::uint32_t>(points.size() / 3));
        points.insert(points.end(), {corner.x, corner.y, corner.z});
        centre = centre + (1 / static_cast<float>(face.corners.size())) * corner;
      }
      centres.insert(centres.end(), {centre.x, centre.y, centre.z});
    }
    arrays.insert(arrays.begin(),
                  {{quantity + "_per_mm2", &light}, {"area_mm2", &areas}, {"rel_std_error", &errors}});
    add_arrays(group, {count}, file,
               "DATASET POLYDATA\n" + vtk::block(fmt::format("POINTS {} float", points.size() / 3), points) +
                   vtk::block(fmt::format("POLYGONS {} {}", count, polygons.size()), polygons),
               arrays);
    result_.arrays.push_back({group + "/centre_mm", {count, 3}, std::move(centres)});
    result_.arrays.push_back({group + "/cell", {count}, std::move(cells)});
  }

  // Returns the relative error of a layer. Layers are few, so each has a bin in the batch tally as well as in
  // the cell tally, and the error comes from the spread between batches.
  float error_of_layer(std::uint32_t cell) const {
    return static_cast<float>(result_.energy.per_history({row(Fate::kCount) + tables_.media.size - 1 + cell})
                                  .rel_std_error.value_or(std::nan("")));
  }

  CellSums sums_of(std::size_t cell) const {
    CellSums sums;
    sums.add(result_.restart.state.cells, cell);
    return sums;
  }

  void add_bounds(const std::string& group, const Bounds& box) {
    result_.arrays.push_back(
        {group + "/bounds_mm",
         {2, 3},
         std::vector{box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z}});
  }

  // Adds arrays to the result twice: as datasets of `group`, and as a VTK file whose cells `grid` defines.
  // The first array is for each mm2, and is also given in J/cm2 if the exposure is known.
  void add_arrays(const std::string& group, const Hdf5File::Shape& shape, const char* file,
                  const std::string& grid, NamedArrays arrays) {
    Floats joules;
    if (protocol_.exposure) {
      for (const float value : *arrays.front().second)
        joules.push_back(static_cast<float>(value * joules_per_cm2()));
      arrays.emplace_back(replaced(arrays.front().first, "per_mm2", "J_per_cm2"), &joules);
    }
    std::string bytes =
        vtk::header("kerma: for each unit of launched light") + grid +
        fmt::format("CELL_DATA {}\nFIELD results {}\n", arrays.front().second->size(), arrays.size());
    for (const auto& [name, values] : arrays) {
      bytes += vtk::array(name, *values);
      result_.arrays.push_back({fmt::format("{}/{}", group, name), shape, *values});
    }
    result_.add_file(file, std::move(bytes));
  }

  // Adds the cumulative dose-volume histograms, which give the fraction of each region's volume that gets at
  // least each level of fluence. The levels are the same in every run.
  void add_histograms(const std::vector<double>& volumes) {
    constexpr double kPerDecade = 10, kLowest = 1e-12;
    constexpr std::size_t kLevels = 181;
    const Span<std::uint16_t> regions = geometry_.regions();
    std::vector<double> levels, shares(volumes.size() * kLevels);
    while (levels.size() < kLevels)
      levels.push_back(kLowest * std::pow(10, static_cast<double>(levels.size()) / kPerDecade));
    for (std::uint32_t cell = 0; cell < regions.size; ++cell) {
      if (!(fluence_[cell] >= kLowest)) continue;
      const auto level =
          static_cast<std::size_t>(std::ranges::upper_bound(levels, fluence_[cell]) - levels.begin() - 1);
      shares[(regions[cell] - 1U) * kLevels + level] +=
          geometry_.volume_mm3(cell) / volumes[regions[cell] - 1U];
    }
    std::string csv = "region,fluence_per_mm2,volume_fraction" + in_joules("fluence");
    for (std::size_t region = 0; region < volumes.size(); ++region) {
      double* const region_shares = &shares[region * kLevels];
      for (std::size_t level = kLevels - 1; level-- > 0;) region_shares[level] += region_shares[level + 1];
      for (std::size_t level = 0;
           level < kLevels && volumes[region] > 0 && (level == 0 || region_shares[level - 1] > 0); ++level)
        csv += fmt::format("{},{},{}{}", csv_text(protocol_.media.tissues[region].name),
                           csv_number(levels[level]), csv_number(region_shares[level]),
                           in_joules(levels[level]));
    }
    result_.add_file("dvh.csv", csv);
    add_per_area("dvh/fluence", levels);
    result_.arrays.push_back({"dvh/volume_fraction", {volumes.size(), kLevels}, shares});
  }

  const Protocol& protocol_;
  const Geometry& geometry_;
  Tables tables_;
  ResultData& result_;
  double histories_;
  Floats fluence_;  // This is NaN for a cell that is outside or has no volume.
};

}  // namespace

void add_maps(const Problem& problem, ResultData& result) {
  Maps maps(problem, result);
  maps.add_cells();
  maps.add_surface();
  maps.add_interfaces(problem.first_interface_bin());
  maps.add_reflectance();
  maps.add_regions();
}

}  // namespace kerma::optical
