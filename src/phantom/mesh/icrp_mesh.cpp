#include "phantom/mesh/icrp_mesh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "phantom/organs.hpp"
#include "phantom/skeleton.hpp"
#include "physics/material_reader.hpp"
#include "physics/xray_data.hpp"

namespace kerma {
namespace {

// A mesh's organ has a hundred times the id that it has in Publication 110, and its layers have the next ids.
constexpr std::uint32_t kIdsPerOrgan = 100;

class MaterialFile {
 public:
  explicit MaterialFile(std::string source) : source_(std::move(source)) {}

  void read_line(std::string_view line) {
    ++line_;
    const std::vector<std::string_view> all = words(line.substr(0, line.find('$')));
    std::span<const std::string_view> parts = all;
    if (parts.empty()) return;
    if (same_letters(parts[0], "c")) return read_comment(parts.subspan(1));
    if (lower_case(parts[0]).starts_with('m')) {
      start_material(parts[0]);
      parts = parts.subspan(1);
    }
    if (current_ == nullptr || parts.size() % 2 != 0)
      fail("expected a material's number such as m100, or pairs of an element and its fraction");
    for (; !parts.empty(); parts = parts.subspan(2)) {
      const std::uint64_t z = parse_count(parts[0].substr(0, parts[0].find('.'))).value_or(0) / 1000;
      if (z < 1 || z > xray::kMaxAtomicNumber)
        fail(quoted_text(parts[0]) + " is not 1000 times an atomic number");
      if (number(parts[1]) > 0) fail("a positive fraction counts atoms; mass fractions are negative");
      current_->material.composition[static_cast<int>(z)] -= number(parts[1]);
    }
  }

  LabelSet labels() {
    if (entries_.empty()) fail("there is no material");
    LabelSet set;
    for (auto& [id, entry] : entries_) {
      line_ = entry.line;
      if (const std::optional<std::string> fault = fault_in_sum(entry.material.composition))
        fail(quoted_text(entry.name) + ": " + *fault);
      set.add(id, entry.name, {normalised(entry.material.composition), entry.material.density_g_cm3});
      if (set.materials.size() > kMaxMaterials)
        fail(fmt::format("more than {} different compositions", kMaxMaterials));
    }
    return set;
  }

 private:
  struct Entry {
    std::string name;
    Material material;
    int line;
  };

  [[noreturn]] void fail(const std::string& message) const {
    throw InputError(fmt::format("{}:{}: {}", source_, line_, message));
  }

  // A comma must be a decimal mark, since no density or fraction reaches a thousand.
  double number(std::string_view word) const {
    const std::optional<double> value = parse_number(replaced(std::string(word), ",", "."));
    if (!value) fail(quoted_text(word) + " is not a number");
    return *value;
  }

  void read_comment(std::span<const std::string_view> parts) {
    if (parts.size() < 3 || !same_letters(parts.back(), "g/cm3")) return;
    const double density = number(parts[parts.size() - 2]);
    if (density < kMinDensity || density > kMaxDensity)
      fail(fmt::format("the density {:g} is outside the allowed {:g} to {:g} g/cm3", density, kMinDensity,
                       kMaxDensity));
    announced_ = {
        printable(fmt::format("{}", fmt::join(parts.first(parts.size() - 2), " "))), {{}, density}, line_};
  }

  void start_material(std::string_view word) {
    const std::optional<std::uint64_t> id = parse_count(word.substr(1));
    if (!id || *id > kMaxLabelId)
      fail(fmt::format("{} is not m with a number up to {}", quoted_text(word), kMaxLabelId));
    if (!announced_) fail("a line such as 'C Liver 1.06 g/cm3' must come before each material");
    const auto [entry, is_new] = entries_.emplace(*id, *std::exchange(announced_, std::nullopt));
    if (!is_new) fail(fmt::format("material {} appears twice", *id));
    current_ = &entry->second;
  }

  std::string source_;
  int line_ = 0;
  std::optional<Entry> announced_;
  std::map<std::uint32_t, Entry> entries_;
  Entry* current_ = nullptr;
};

// Returns the labels that have some volume, and whose ids lie in a range.
std::vector<LabelIndex> labels_from(double first_id, double last_id, const std::vector<Label>& labels) {
  std::vector<LabelIndex> found;
  for (std::uint32_t i = 0; i < labels.size(); ++i) {
    if (labels[i].id >= first_id && labels[i].id <= last_id && labels[i].volume_mm3 > 0)
      found.push_back(LabelIndex{i});
  }
  return found;
}

std::vector<Organ> read_mesh_organs(const std::vector<Label>& labels, InputFiles& inputs) {
  const TextTable table =
      TextTable::read(inputs.data_folder() / "phantoms/icrp/mesh-organs.csv", {{"organ"}, {"ids"}}, inputs);
  std::vector<Organ> organs;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    Organ organ = {table.text(i, "organ"), {}};
    for (const std::string_view range : words(table.text(i, "ids"))) {
      const std::vector<std::string_view> ends = split(range, '-');
      std::ranges::copy(
          labels_from(parse_number(ends.front()).value(), parse_number(ends.back()).value(), labels),
          std::back_inserter(organ.labels));
    }
    if (!organ.labels.empty()) organs.push_back(std::move(organ));
  }
  return organs;
}

// Each bone gets the reference person's masses of red marrow and endosteum. A child's marrow also fills the
// medullary cavity.
std::vector<BoneLabel> read_mesh_skeleton(const std::string& name, const PhantomData& phantom,
                                          InputFiles& inputs) {
  const TextTable table =
      TextTable::read(inputs.data_folder() / "phantoms/icrp/marrow.csv", {{"bone"}, {"spongiosa"}}, inputs);
  const bool is_adult = name.starts_with('A');
  const std::string person = is_adult || name.starts_with("15") ? name : name.substr(0, 2);
  const std::map<std::uint32_t, BoneSiteFacts> sites = bone_sites(inputs);
  std::vector<BoneLabel> skeleton;
  for (std::size_t bone = 0; bone < table.rows(); ++bone) {
    const auto labels_of = [&](const char* column) {
      const double first =
          table.text(bone, column).empty() ? -1e3 : kIdsPerOrgan * table.number(bone, column);
      return labels_from(first, first + kIdsPerOrgan - 1, phantom.labels);
    };
    const std::vector<LabelIndex> spongiosa = labels_of("spongiosa"), cavity = labels_of("cavity");
    const double with_marrow_g = phantom.mass_g(spongiosa) + (is_adult ? 0 : phantom.mass_g(cavity));
    const auto add = [&](const std::vector<LabelIndex>& labels, bool is_spongiosa) {
      const auto fraction = [&](const char* tissue, double of_g) {
        return std::min(1.0, table.number(bone, person + tissue) / of_g);
      };
      for (const LabelIndex label : labels) {
        skeleton.push_back({label, is_spongiosa || !is_adult ? fraction("_marrow_g", with_marrow_g) : 0,
                            sites.at(phantom.labels[row(label)].id / kIdsPerOrgan).id});
        if (!is_adult)
          skeleton.back().endosteum_fraction =
              is_spongiosa ? fraction("_endosteum_g", phantom.mass_g(labels)) : 0;
      }
    };
    add(spongiosa, true);
    add(cavity, false);
  }
  return skeleton;
}

}  // namespace

LabelSet read_icrp_materials(const std::filesystem::path& path, InputFiles& inputs) {
  MaterialFile file(path.string());
  const std::string text = inputs.read_text(path);
  for (const std::string_view line : split(text, '\n')) file.read_line(line);
  return file.labels();
}

bool has_icrp_mesh_ids(const std::vector<Label>& labels) {
  const std::map<std::uint32_t, const char*> known = {
      {6100, "*brain*"}, {9500, "*liver*"}, {9700, "*lung*"}, {12200, "*skin*"}, {13200, "*thyroid*"}};
  bool has_any = false;
  for (const Label& label : labels) {
    if (!known.contains(label.id)) continue;
    if (!matches_wildcard(label.name, known.at(label.id))) return false;
    has_any = true;
  }
  return has_any;
}

void pool_icrp_mesh(std::string name, PhantomData& phantom, InputFiles& inputs) {
  phantom.organs = read_mesh_organs(phantom.labels, inputs);
  const bool is_named = !name.empty();
  if (!is_named) name = find_organ(phantom, "ovaries") != nullptr ? "AF" : "AM";
  phantom.skeleton = read_mesh_skeleton(name, phantom, inputs);
  if (!is_named && !phantom.skeleton.empty())
    phantom.notes.emplace_back(
        "the mesh's name has no word such as AM or 05F, so its red marrow is shared among the bones as in an "
        "adult");
}

}  // namespace kerma
