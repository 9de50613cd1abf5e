// Reads NRRD images, and the segmentations that 3D Slicer stores in that format. The format is defined at
// teem.sourceforge.net/nrrd/format.html, and Slicer's keys in its developer guide, under Segmentations.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "formats/readers.hpp"
#include "formats/segmentation.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

// The header has fields, written `name: value`, and free keys, written `name:=value`. It ends at an empty
// line.
class NrrdHeader {
 public:
  explicit NrrdHeader(InputStream& file) : file_(file) {
    constexpr std::uint64_t kMostBytes = 4 << 20;
    if (!file.line().value_or("").starts_with("NRRD000")) file.fail("this is not a NRRD file");
    for (auto line = file.line(); line && !line->empty(); line = file.line()) {
      if (file.position() > kMostBytes) file.fail("the NRRD header has no end");
      if (line->starts_with('#')) continue;
      const std::size_t colon = std::min(line->find(": "), line->find(":="));
      if (colon == std::string_view::npos) file.fail(quoted_text(*line) + " is not a line of a NRRD header");
      const std::string name(line->substr(0, colon));
      const bool is_field = (*line)[colon + 1] == ' ';
      const std::string value(trimmed(printable(line->substr(colon + 2))));
      if (!is_field) keys_[name] = value;
      if (is_field && !fields_.emplace(replaced(lower_case(name), " ", ""), value).second)
        file.fail(quoted_text(name) + " is given twice");
    }
  }

  // These two methods return an empty text for what the header lacks.
  std::string field(const std::string& name) const { return value_in(fields_, replaced(name, " ", "")); }
  std::string key(const std::string& name) const { return value_in(keys_, name); }

  // Returns the numbers of a field, whether or not they are grouped as vectors. The words `none` and `nan`
  // mark an axis that is not in space, and are skipped.
  std::vector<double> numbers(const std::string& name) const {
    std::string text = lower_case(field(name));
    std::ranges::replace_if(
        text, [](char c) { return c == '(' || c == ')' || c == ','; }, ' ');
    std::vector<double> found;
    for (const std::string_view word : words(text)) {
      if (word == "none" || word == "nan") continue;
      const std::optional<double> value = parse_number(word);
      if (!value) fail(fmt::format("`{}` holds {}, which is not a number", name, quoted_text(word)));
      found.push_back(*value);
    }
    return found;
  }

  [[noreturn]] void fail(const std::string& message) const {
    throw InputError(fmt::format("{}: {}", file_.path().string(), message));
  }

 private:
  static std::string value_in(const std::map<std::string, std::string>& values, const std::string& name) {
    const auto found = values.find(name);
    return found == values.end() ? "" : found->second;
  }

  const InputStream& file_;
  std::map<std::string, std::string> fields_, keys_;
};

// The voxels of a NRRD file. A fourth axis, which is either the first or the last, holds layers.
struct NrrdArray {
  Image image;
  std::size_t layers = 1;
  bool layers_first = false;

  std::size_t voxels() const { return image.values.size() / layers; }
  std::uint16_t at(std::size_t layer, std::size_t voxel) const {
    return image.values[layers_first ? voxel * layers + layer : layer * voxels() + voxel];
  }
};

Samples nrrd_samples(const NrrdHeader& header) {
  // These are the names of each SampleType, in its order.
  constexpr std::array<std::string_view, 10> kNames = {
      "|uchar|unsigned char|uint8|uint8_t|",
      "|signed char|int8|int8_t|",
      "|ushort|unsigned short|unsigned short int|uint16|uint16_t|",
      "|short|short int|signed short|signed short int|int16|int16_t|",
      "|uint|unsigned int|uint32|uint32_t|",
      "|int|signed int|int32|int32_t|",
      "|ulonglong|unsigned long long|unsigned long long int|uint64|uint64_t|",
      "|longlong|long long|long long int|signed long long|signed long long int|int64|int64_t|",
      "|float|",
      "|double|"};
  const std::string type = "|" + lower_case(header.field("type")) + "|";
  const auto* found = std::ranges::find_if(
      kNames, [&](std::string_view names) { return names.find(type) != std::string_view::npos; });
  if (found == kNames.end())
    header.fail(fmt::format("the type {} is not known", quoted_text(header.field("type"))));
  const std::string endian = lower_case(header.field("endian"));
  const Samples samples = {static_cast<SampleType>(found - kNames.begin()), endian == "big"};
  if (samples.width() > 1 && endian != "big" && endian != "little")
    header.fail("`endian` is not little or big");
  return samples;
}

// Sets the steps and the origin, in the phantom's axes.
void place_nrrd(const NrrdHeader& header, Placement& place) {
  const std::map<std::string, Vec3d> signs = {{"left-posterior-superior", {1, 1, 1}},   {"lps", {1, 1, 1}},
                                              {"right-anterior-superior", {-1, -1, 1}}, {"ras", {-1, -1, 1}},
                                              {"left-anterior-superior", {1, -1, 1}},   {"las", {1, -1, 1}}};
  const auto space = signs.find(lower_case(header.field("space")));
  place.oriented = space != signs.end();
  const Vec3d sign = place.oriented ? space->second : Vec3d{1, 1, 1};
  const std::string units = replaced(header.field("space units") + " " + header.field("units"), "\"", " ");
  for (const std::string_view unit : words(units)) {
    if (unit != "mm")
      header.fail(fmt::format("its lengths are in {}; save the image in mm", quoted_text(unit)));
  }
  const auto vector_at = [&](const std::vector<double>& numbers, std::size_t i) {
    return Vec3d{sign.x * numbers[i], sign.y * numbers[i + 1], sign.z * numbers[i + 2]};
  };
  const std::vector<double> directions = header.numbers("space directions"),
                            spacings = header.numbers("spacings");
  if (directions.size() == 9) {
    place.step_mm = {vector_at(directions, 0), vector_at(directions, 3), vector_at(directions, 6)};
  } else if (directions.empty() && spacings.size() == 3) {
    place.set_spacing(vector_at(spacings, 0));
  } else {
    header.fail("the header has neither three `space directions` nor three `spacings`");
  }
  const std::vector<double> origin = header.numbers("space origin");
  if (!origin.empty() && origin.size() != 3) header.fail("`space origin` is not three numbers");
  if (!origin.empty()) place.set_first_centre(vector_at(origin, 0));
}

// Moves the stream to the first voxel, and starts inflating if the data are compressed.
void start_nrrd_data(const NrrdHeader& header, InputStream& data, std::uint64_t bytes) {
  const std::string encoding = lower_case(header.field("encoding"));
  if (encoding != "raw" && encoding != "gzip" && encoding != "gz")
    header.fail(
        fmt::format("the encoding {} is not read; save the image as raw or gzip", quoted_text(encoding)));
  const auto count = [&](const std::string& name) {
    const std::vector<double> found = header.numbers(name);
    if (!found.empty() && (found[0] < -1 || found[0] > InputStream::kWindow))
      header.fail(fmt::format("`{}` cannot be {:g}", name, found[0]));
    return found.empty() ? 0 : static_cast<std::int64_t>(found[0]);
  };
  for (std::int64_t line = 0; line < count("line skip"); ++line) data.line();
  // The stream has already undone the gzip of a separate file of data.
  if (encoding != "raw" && data.position() > 0) data.start_inflating();
  // A `byte skip` of -1 means that the voxels are the last bytes of the file.
  const std::int64_t skip = count("byte skip");
  const std::uint64_t stored = std::filesystem::file_size(data.path());
  data.skip(skip >= 0 ? static_cast<std::uint64_t>(skip) : stored - std::min(stored, bytes + data.position()),
            "its header");
}

NrrdArray read_nrrd_array(const NrrdHeader& header, InputStream& file, Holds holds, bool allow_layers,
                          InputFiles& inputs) {
  NrrdArray array;
  std::vector<double> sizes = header.numbers("sizes");
  if ((sizes.size() != 3 && sizes.size() != 4) ||
      header.numbers("dimension") != std::vector{static_cast<double>(sizes.size())})
    header.fail("`dimension` and `sizes` do not describe an array of three dimensions");
  double layers = 1;
  if (sizes.size() == 4) {
    array.layers_first = lower_case(header.field("space directions")).starts_with("none") ||
                         lower_case(header.field("spacings")).starts_with("nan");
    layers = array.layers_first ? sizes[0] : sizes[3];
    sizes.erase(array.layers_first ? sizes.begin() : sizes.end() - 1);
  }
  if (layers != 1 && !allow_layers) header.fail(fmt::format("it holds {:g} volumes, not one", layers));
  Placement place;
  place.shape = image_shape({sizes[0], sizes[1], sizes[2]}, file);
  const double samples_in_all = layers * sizes[0] * sizes[1] * sizes[2];
  if (layers < 1 || layers != std::floor(layers) || samples_in_all > static_cast<double>(kMaxImageVoxels))
    header.fail(
        fmt::format("its {:g} layers are outside the limit of {} voxels in all", layers, kMaxImageVoxels));
  array.layers = static_cast<std::size_t>(layers);
  place_nrrd(header, place);
  check_steps(place, file);

  const std::string name = header.field("data file");
  if (name.starts_with("LIST") || name.find('%') != std::string::npos)
    header.fail("the data are in a file for each slice; save the image with one file of data");
  std::optional<InputStream> data_file;
  if (!name.empty()) data_file.emplace(file.path().parent_path() / name);
  InputStream& data = data_file ? *data_file : file;
  const Samples samples = nrrd_samples(header);
  start_nrrd_data(header, data, samples.width() * static_cast<std::uint64_t>(samples_in_all));
  // The layers are read as if they were further slices.
  array.image.holds = holds;
  array.image.place.shape = {place.shape.x, place.shape.y,
                             place.shape.z * static_cast<std::uint32_t>(layers)};
  inputs.record_while({file.path(), data.path()}, [&] { read_samples(data, samples, array.image); });
  array.image.place = place;
  return array;
}

}  // namespace

Image read_nrrd(const std::filesystem::path& path, Holds holds, InputFiles& inputs) {
  InputStream file(path);
  const NrrdHeader header(file);
  return read_nrrd_array(header, file, holds, false, inputs).image;
}

Segmentation read_slicer_segmentation(const std::filesystem::path& path, InputFiles& inputs) {
  InputStream file(path);
  const NrrdHeader header(file);
  if ((header.key("Segmentation_SourceRepresentation") + header.key("Segmentation_MasterRepresentation"))
          .starts_with("Fractional"))
    header.fail("its segments are fractional; export them from Slicer as a binary label map");
  const NrrdArray array = read_nrrd_array(header, file, Holds::kLabels, true, inputs);
  Segmentation found;
  found.file = path.string();
  found.image.place = array.image.place;
  // This map gives the index of the segment that has a layer and a value.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> segments;
  for (std::size_t i = 0; i < kMaxLabelId; ++i) {
    const auto key = [&](const char* name) { return header.key(fmt::format("Segment{}_{}", i, name)); };
    if (key("ID").empty() && key("Name").empty()) break;
    // An old file has neither of these keys. Each of its segments is a layer of ones.
    const std::size_t layer = parse_count(key("Layer")).value_or(array.layers == 1 ? 0 : i);
    const std::size_t value = parse_count(key("LabelValue")).value_or(1);
    if (layer >= array.layers || value > kMaxLabelId || !segments.emplace(std::pair(layer, value), i).second)
      header.fail(fmt::format("the layer or the label value of segment {} is impossible or repeated", i));
    found.structures.push_back({static_cast<std::uint32_t>(array.layers == 1 ? value : i + 1),
                                key("Name").empty() ? key("ID") : key("Name")});
  }
  for (std::size_t layer = 0; layer < array.layers; ++layer) {
    for_each_run(
        array.voxels(), [&](std::size_t voxel) { return array.at(layer, voxel); },
        [&](std::uint16_t value, std::size_t first, std::size_t count) {
          const auto segment = segments.find({layer, value});
          if (segment == segments.end())
            header.fail(
                fmt::format("a voxel of layer {} holds {}, which is no segment's value", layer, value));
          found.add(segment->second, first, count);
        });
  }
  return found;
}

}  // namespace kerma
