// Reads MetaImage, the format of ITK's MetaIO library. Its coordinates point left, posterior and superior, as
// the phantom's do. Each group of three numbers in TransformMatrix is the direction of one axis of the array.
#include <fmt/format.h>

#include "formats/readers.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

class Header {
 public:
  using Names = std::initializer_list<const char*>;

  // Reads lines of KEY = VALUE up to ElementDataFile, which is always the last key of a header.
  explicit Header(InputStream& file) : file_(file) {
    file.start_text();
    while (!fields_.contains("elementdatafile")) {
      const std::optional<std::string_view> line = file.line();
      if (!line || file.position() > InputStream::kWindow) file.fail("the header has no ElementDataFile");
      const std::size_t equals = line->find('=');
      if (equals == std::string_view::npos) continue;
      const std::string value(trimmed(line->substr(equals + 1)));
      const auto [field, is_new] = fields_.emplace(lower_case(trimmed(line->substr(0, equals))), value);
      if (!is_new && field->second != value) file.fail(quoted_text(field->first) + " is given twice");
    }
    file.end_text();
  }

  // Returns the value of the first of these keys that the header has, or an empty text if it has none.
  std::string text(Names names) const {
    for (const char* name : names) {
      if (const auto found = fields_.find(lower_case(name)); found != fields_.end()) return found->second;
    }
    return "";
  }

  bool flag(Names names, bool otherwise) const {
    const std::string value = lower_case(text(names));
    if (value == "true" || value == "1") return true;
    if (value == "false" || value == "0") return false;
    if (!value.empty())
      file_.fail(fmt::format("{} is {}, not True or False", *names.begin(), quoted_text(value)));
    return otherwise;
  }

  // Returns the key's numbers, of which there must be `count`. The result is empty if the key is missing.
  std::vector<double> numbers(Names names, std::size_t count) {
    const std::string value = text(names);
    std::vector<double> found;
    for (const std::string_view word : words(value))
      found.push_back(file_.number(word, fmt::format("a number in {}", *names.begin()).c_str()));
    if (!found.empty() && found.size() != count)
      file_.fail(fmt::format("{} has {} numbers, not {}", *names.begin(), found.size(), count));
    return found;
  }

  double number(Names names, double otherwise) {
    const std::vector<double> found = numbers(names, 1);
    return found.empty() ? otherwise : found[0];
  }

  // Returns the first three numbers of a key that has one for each dimension.
  Vec3d vector(Names names, std::size_t dimensions) {
    const std::vector<double> found = numbers(names, dimensions);
    if (found.empty()) file_.fail(fmt::format("the header has no {}", *names.begin()));
    return {found[0], found[1], found[2]};
  }

 private:
  InputStream& file_;
  std::map<std::string, std::string> fields_;
};

Placement placement_of(Header& header, const InputStream& file) {
  const double claimed = header.number({"NDims"}, 3);
  if (claimed != 3 && claimed != 4) file.fail("NDims is not 3");
  const auto dimensions = static_cast<std::size_t>(claimed);
  if (const std::vector<double> sizes = header.numbers({"DimSize"}, dimensions);
      sizes.size() == 4 && sizes[3] != 1)
    file.fail(fmt::format("it holds {:g} volumes, not one", sizes[3]));
  Placement place;
  place.shape = image_shape(header.vector({"DimSize"}, dimensions), file);
  const Vec3d spacing = header.vector({"ElementSpacing", "ElementSize"}, dimensions);
  if (std::min({spacing.x, spacing.y, spacing.z}) <= 0) file.fail("ElementSpacing must be above zero");
  place.set_spacing(spacing);
  const std::vector<double> matrix =
      header.numbers({"TransformMatrix", "Rotation", "Orientation"}, dimensions * dimensions);
  // AnatomicalOrientation names the side that each axis comes from, not the side that it points to, so the
  // directions are reversed below.
  const std::optional<Axes> from = axes_of_letters(header.text({"AnatomicalOrientation"}));
  place.oriented = !matrix.empty() || from;
  for (std::size_t i = 0; i < 3; ++i) {
    const double length = spacing[static_cast<int>(i)];
    if (from) place.step_mm[i] = -length * (*from)[i];
    if (matrix.empty()) continue;
    const Vec3d direction = {matrix[dimensions * i], matrix[dimensions * i + 1], matrix[dimensions * i + 2]};
    if (std::abs(norm(direction) - 1) > 0.01) file.fail("TransformMatrix does not hold three unit vectors");
    place.step_mm[i] = length * normalised(direction);
  }
  if (!header.text({"Offset", "Position", "Origin"}).empty())
    place.set_first_centre(header.vector({"Offset", "Position", "Origin"}, dimensions));
  check_steps(place, file);
  return place;
}

Samples samples_of(Header& header, const InputStream& file) {
  if (!header.flag({"BinaryData"}, true)) file.fail("BinaryData is False; save the image as binary");
  if (header.number({"ElementNumberOfChannels"}, 1) != 1) file.fail("it has several channels, not one");
  const std::map<std::string, SampleType> types = {
      {"met_uchar", SampleType::kUint8},       {"met_char", SampleType::kInt8},
      {"met_ushort", SampleType::kUint16},     {"met_short", SampleType::kInt16},
      {"met_uint", SampleType::kUint32},       {"met_int", SampleType::kInt32},
      {"met_ulong", SampleType::kUint32},      {"met_long", SampleType::kInt32},
      {"met_ulong_long", SampleType::kUint64}, {"met_long_long", SampleType::kInt64},
      {"met_float", SampleType::kFloat32},     {"met_double", SampleType::kFloat64}};
  const auto type = types.find(lower_case(header.text({"ElementType"})));
  if (type == types.end())
    file.fail(fmt::format("the ElementType {} is not known", quoted_text(header.text({"ElementType"}))));
  return {type->second, header.flag({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}, false),
          header.number({"ElementToIntensityFunctionSlope"}, 1),
          header.number({"ElementToIntensityFunctionOffset"}, 0)};
}

// Returns how many bytes to skip before the voxels, which take `bytes` in all. A HeaderSize of -1 means that
// the voxels are the last bytes of the file.
std::uint64_t bytes_before_data(Header& header, const InputStream& data, std::uint64_t bytes) {
  const double size = header.number({"HeaderSize"}, 0);
  const std::uint64_t stored = fs::file_size(data.path());
  if (size == -1) return stored - std::min(stored, bytes + data.position());
  if (size < 0 || size > InputStream::kWindow) data.fail(fmt::format("its HeaderSize cannot be {:g}", size));
  return static_cast<std::uint64_t>(size);
}

}  // namespace

Image read_metaimage(const fs::path& path, Holds holds, InputFiles& inputs) {
  InputStream file(path);
  Header header(file);
  Image image;
  image.holds = holds;
  image.place = placement_of(header, file);
  if (header.text({"TransformMatrix", "Rotation", "Orientation"}).empty() &&
      letters_of(image.place.step_mm) != "LPS") {
    image.notes.push_back(
        fmt::format("the header has no TransformMatrix, so its AnatomicalOrientation is used, which makes "
                    "the axes {}; ITK would take LPS",
                    letters_of(image.place.step_mm)));
  }
  const Samples samples = samples_of(header, file);

  const std::string name = header.text({"ElementDataFile"});
  if (same_letters(name, "LIST") || same_letters(name.substr(0, 5), "LIST ") ||
      name.find('%') != std::string::npos)
    file.fail("the data are in a file for each slice; save the image with one file of data");
  std::optional<InputStream> data_file;
  if (!same_letters(name, "LOCAL")) {
    const fs::path raw = path.parent_path() / printable(name);
    const fs::path packed = raw.string() + ".gz";
    std::error_code ignored;
    data_file.emplace(!fs::exists(raw, ignored) && fs::exists(packed, ignored) ? packed : raw);
  }
  InputStream& data = data_file ? *data_file : file;
  const Vec3u shape = image.place.shape;
  if (header.flag({"CompressedData"}, false)) {
    data.start_inflating();
  } else {
    data.skip(bytes_before_data(header, data, samples.width() * shape.x * shape.y * shape.z), "its header");
  }
  inputs.record_while({path, data.path()}, [&] { read_samples(data, samples, image); });
  return image;
}

}  // namespace kerma
