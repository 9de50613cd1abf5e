#include "study/optical/media.hpp"

#include <functional>

#include "formats/word_file.hpp"
#include "study/optical/binary_file.hpp"

namespace kerma::optical {
namespace {

constexpr double kMostPerMm = 1e4, kMostIndex = 5;

// Reads one medium from a file by calling `next` for mua, mus, g and n in turn. `advice` is appended to the
// error message if a value is out of range.
Tissue read_tissue_row(const InputStream& file, std::uint32_t number, const std::function<double()>& next,
                       const char* advice = "") {
  const std::string name = std::to_string(number);
  Tissue tissue = {name, next(), next(), next(), next(), {name}};
  const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
  if (!within(tissue.mua_per_mm, 0, kMostPerMm) || !within(tissue.mus_per_mm, 0, kMostPerMm) ||
      !within(tissue.g, -1, 1) || !within(tissue.n, 1, kMostIndex))
    file.fail(fmt::format(
        "medium {} has mua {:g}, mus {:g}, g {:g} and n {:g}; the first two must be 0 to {:g} per mm, g -1 "
        "to 1, and n 1 to {:g}{}",
        number, tissue.mua_per_mm, tissue.mus_per_mm, tissue.g, tissue.n, kMostPerMm, kMostIndex, advice));
  return tissue;
}

// Reads the media from a text file of TIM-OS (.opt) or of MMC (.dat).
Media read_text_media(const std::filesystem::path& path, bool is_timos) {
  WordFile file(path);
  Media media;
  if (file.whole(1, is_timos ? 2 : 1, "the 1 that opens the file") == 2)
    file.fail("it has a medium for each element; give one for each region");
  const std::uint32_t count = file.whole(1, kMaxMedia, "the count of media");
  for (std::uint32_t number = 1; number <= count; ++number) {
    if (!is_timos) file.whole(number, number, "the number of the row");
    media.tissues.push_back(read_tissue_row(file, number, [&] { return file.real("mua, mus, g or n"); }));
  }
  if (is_timos)
    media.outside_n = file.whole(1, 2, "the kind of boundary") == 2
                          ? "matched"
                          : fmt::format("{}", file.real("the index outside"));
  if (media.outside_n != "matched") file.require_end();
  return media;
}

Media read_ymc3d_media(const std::filesystem::path& path) {
  InputStream file(path);
  Media media;
  const auto count = read_native<std::uint32_t>(file, "the count of media");
  if (count < 1 || count > 255) file.fail(fmt::format("it has {} media, not 1 to 255", count));
  for (std::uint32_t number = 0; number < count; ++number)
    media.tissues.push_back(read_tissue_row(
        file, number, [&] { return read_native<double>(file, "the media"); },
        ". Was the table written column by column?"));
  if (!file.peek(1).empty()) file.fail("more follows its media");
  return media;
}

Tissue read_tissue(Node node) {
  node.allow({"mua_per_mm", "mus_per_mm", "g", "n", "labels"});
  Tissue tissue = {node.key(),
                   node.at("mua_per_mm").number(0, kMostPerMm),
                   node.at("mus_per_mm").number(0, kMostPerMm),
                   node.at("g").number(-1, 1),
                   node.at("n").number(1, kMostIndex),
                   {node.key()}};
  if (const std::optional<Node> labels = node.find("labels")) {
    tissue.labels.clear();
    for (Node label : labels->one_or_more()) tissue.labels.push_back(label.text());
  }
  return tissue;
}

}  // namespace

std::uint16_t read_region(Node name, const Media& media) {
  Node::Names names;
  for (const Tissue& tissue : media.tissues) names.push_back(tissue.name);
  return static_cast<std::uint16_t>(name.choice(names) + 1);
}

std::optional<std::size_t> Media::filling(std::int64_t number, const std::string& name) const {
  for (std::size_t i = tissues.size(); i-- > 0;) {
    for (const std::string& pattern : tissues[i].labels) {
      if (pattern == std::to_string(number) || matches_wildcard(name, pattern)) return i;
    }
  }
  return std::nullopt;
}

Media read_media(Node node, InputFiles& inputs) {
  if (!node.is_mapping()) {
    const std::filesystem::path path = node.path();
    const std::string name = lower_case(path.filename().string());
    if (!name.ends_with(".opt") && !name.ends_with(".dat") && !name.ends_with(".bid"))
      node.fail("expected a mapping of media, or a file that ends in .opt, .dat or .bid");
    inputs.record(path);
    return name.ends_with(".bid") ? read_ymc3d_media(path) : read_text_media(path, name.ends_with(".opt"));
  }
  if (node.entries().empty() || node.entries().size() > kMaxMedia)
    node.fail(fmt::format("give 1 to {} media", kMaxMedia));
  Media media;
  for (Node entry : node.entries()) media.tissues.push_back(read_tissue(entry));
  return media;
}

}  // namespace kerma::optical
