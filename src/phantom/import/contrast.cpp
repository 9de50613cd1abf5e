#include "phantom/import/contrast.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <variant>

#include "formats/image.hpp"
#include "io/text.hpp"
#include "phantom/given.hpp"

namespace kerma {
namespace {

// phantoms/ct/contrast.yaml explains these roles and the fields of the rule.
enum class ContrastRole : std::uint8_t { kNone, kWitness, kPerfused, kLumen };

struct ContrastRule {
  std::vector<std::string> patterns;
  ContrastRole role = ContrastRole::kNone;
  double hu = 0, most_hu = 0;
};

// A label's CT numbers are counted from kFirstCountedHu, in steps of 1 HU. The two end bins take all others.
constexpr int kFirstCountedHu = -1000, kCountedHus = 4000;

// A ContrastCandidate is a label that a rule describes, with what the CT shows of it.
struct ContrastCandidate {
  std::size_t label = 0;
  ContrastRule rule;
  Composition tissue;
  double median_hu = 0, mean_hu = 0;  // These leave out gas and metal.
  double whole_mean_hu = 0;           // This is the mean of all the voxels.
  double volume_mm3 = 0;              // This too leaves out gas and metal.
};

std::vector<ContrastRule> read_contrast_rules(const Node& list) {
  std::vector<ContrastRule> rules;
  for (const Node& entry : list.items()) {
    ContrastRule rule = {
        read_text_list(entry.at("names")),
        static_cast<ContrastRole>(entry.at("role").choice({"none", "witness", "perfused", "lumen"}))};
    if (rule.role != ContrastRole::kNone) {
      rule.hu = entry.at("hu").number(-200, 500);
      rule.most_hu = entry.at("most_hu").number(rule.hu, 1000);
    }
    rules.push_back(std::move(rule));
  }
  return rules;
}

// Returns the labels that may be enhanced, without their CT numbers.
std::vector<ContrastCandidate> name_candidates(const Labelled& labelled,
                                               const std::vector<ContrastRule>& rules, const HuTable& table) {
  // A label whose own composition has more iodine than a thyroid's already includes its contrast agent.
  constexpr double kMostNaturalIodine = 0.0015;
  constexpr double kSoftTissueDensity = 1.05;
  const PhantomData& phantom = labelled.phantom;
  std::vector<ContrastCandidate> candidates;
  for (std::size_t i = 0; i < phantom.labels.size(); ++i) {
    const Label& label = phantom.labels[i];
    const auto rule = std::ranges::find_if(rules, [&](const ContrastRule& one) {
      return std::ranges::any_of(
          one.patterns, [&](const std::string& pattern) { return matches_wildcard(label.name, pattern); });
    });
    if (label.id == 0 || rule == rules.end() || rule->role == ContrastRole::kNone) continue;
    const Composition& tissue =
        labelled.by_ct[i] ? table.composition_at(kSoftTissueDensity) : phantom.materials[row(label.material)];
    if (!tissue.contains(kIodine) || tissue.at(kIodine) <= kMostNaturalIodine)
      candidates.push_back({i, *rule, tissue});
  }
  return candidates;
}

// Fills in a candidate's CT numbers from their counts. It is left with no volume if it has too few voxels to
// tell enhancement from noise.
void summarise_counts(const std::vector<std::uint32_t>& counts, double voxel_mm3, ContrastCandidate& found) {
  constexpr int kMostGasHu = -200;
  constexpr double kFewestVoxels = 20;
  double all = 0, all_sum = 0, voxels = 0, sum = 0;
  const auto count_at = [&](int hu) -> double {
    return counts[static_cast<std::size_t>(hu - kFirstCountedHu)];
  };
  constexpr int kMetalHu = kFirstCountedHu + kCountedHus - 1;
  for (int hu = kFirstCountedHu; hu <= kMetalHu; ++hu) {
    all += count_at(hu);
    all_sum += count_at(hu) * hu;
    if (hu <= kMostGasHu || hu == kMetalHu) continue;
    voxels += count_at(hu);
    sum += count_at(hu) * hu;
  }
  if (voxels < kFewestVoxels) return;
  int median = kMostGasHu;
  double below = 0;
  while (below < voxels / 2) below += count_at(++median);
  found.median_hu = median;
  found.mean_hu = sum / voxels;
  found.whole_mean_hu = all_sum / all;
  found.volume_mm3 = voxels * voxel_mm3;
}

void measure_candidates(const PhantomData& phantom, const std::vector<std::uint16_t>& hu,
                        std::vector<ContrastCandidate>& candidates) {
  if (candidates.empty()) return;
  std::vector<std::vector<std::uint32_t>> counts(phantom.labels.size());
  for (const ContrastCandidate& one : candidates) counts[one.label].resize(kCountedHus);
  std::visit(
      [&](const auto& rows) {
        for (std::size_t voxel = 0; voxel < hu.size(); ++voxel) {
          std::vector<std::uint32_t>& own = counts[rows[voxel]];
          if (own.empty()) continue;
          ++own[static_cast<std::size_t>(
              std::clamp(hu[voxel] + kLeastHu - kFirstCountedHu, 0, kCountedHus - 1))];
        }
      },
      phantom.voxels().labels());
  for (ContrastCandidate& one : candidates)
    summarise_counts(counts[one.label], phantom.geometry->frame().voxel_volume_mm3(), one);
  std::erase_if(candidates, [](const ContrastCandidate& one) { return one.volume_mm3 == 0; });
}

// Converts the candidates' rules from 120 kVp to the series' beam. Tissues differ more from each other in a
// softer beam, so there the margins widen as iodine's enhancement does. Returns that factor.
double convert_rules(const CtBeam& beam, std::vector<ContrastCandidate>& candidates) {
  const double widening = std::max(1.0, beam.hu_per_iodine() / beam.reference_hu_per_iodine());
  for (ContrastCandidate& one : candidates) {
    const double margin = widening * (one.rule.most_hu - one.rule.hu);
    one.rule.hu = beam.hu_of(one.rule.hu, one.tissue);
    one.rule.most_hu = one.rule.hu + margin;
  }
  return widening;
}

// Removes the candidates that are not enhanced. The median decides, since calcifications and streaks shift it
// little.
void keep_enhanced(double least_enhancement_hu, std::vector<ContrastCandidate>& candidates) {
  constexpr double kLeastWitnessMm3 = 5000;
  const auto is_bright = [](const ContrastCandidate& one) { return one.median_hu > one.rule.most_hu; };
  bool has_witness = false, is_injected = false;
  for (const ContrastCandidate& one : candidates) {
    if (one.rule.role != ContrastRole::kWitness || one.volume_mm3 < kLeastWitnessMm3) continue;
    has_witness = true;
    is_injected = is_injected || is_bright(one);
  }
  std::erase_if(candidates, [&](const ContrastCandidate& one) {
    if (std::min(one.median_hu, one.mean_hu) < one.rule.hu + least_enhancement_hu) return true;
    return one.rule.role == ContrastRole::kLumen || !has_witness ? !is_bright(one) : !is_injected;
  });
}

// Adds a label's iodine to its composition, and returns that mixture's mass attenuation over water's. The
// iodine adds its mass to that of the unenhanced tissue, and takes no room.
double mix_in_iodine(const ContrastCandidate& found, const CtBeam& beam, PhantomData& phantom) {
  const double iodine_mg_per_ml = (found.mean_hu - found.rule.hu) / beam.hu_per_iodine();
  const double tissue_mg_per_ml = (1000 + found.rule.hu) / beam.over_water(found.tissue);
  Composition mixture = found.tissue;
  mixture[kIodine] += iodine_mg_per_ml / tissue_mg_per_ml;
  mixture = normalised(mixture);
  Label& label = phantom.labels[found.label];
  // Each voxel's density is in proportion to its attenuation, so gas within the label holds no iodine.
  label.iodine_mg_per_ml = iodine_mg_per_ml * (1000 + found.whole_mean_hu) / (1000 + found.mean_hu);
  label.material = static_cast<MaterialIndex>(phantom.materials.size());
  phantom.materials.push_back(mixture);
  return beam.over_water(mixture);
}

std::string iodine_note(std::vector<Label> labels, const SeriesEnergy& energy) {
  constexpr std::size_t kMostListed = 6;
  std::erase_if(labels, [](const Label& label) { return label.iodine_mg_per_ml == 0; });
  std::ranges::stable_sort(labels, std::greater(),
                           [](const Label& label) { return label.iodine_mg_per_ml * label.volume_mm3; });
  std::vector<std::string> listed;
  for (std::size_t i = 0; i < std::min(labels.size(), kMostListed); ++i)
    listed.push_back(
        fmt::format("{} ({:.1f} mg/ml)", quoted_text(labels[i].name), labels[i].iodine_mg_per_ml));
  if (labels.size() > kMostListed) listed.push_back(fmt::format("and {} more", labels.size() - kMostListed));
  return fmt::format("enhancement at {}{} is taken for iodine in {}; `contrast: false` turns that off",
                     energy.text(),
                     energy.kvp || energy.monoenergetic_keV ? "" : " (assumed; `kvp` overrides it)",
                     fmt::join(listed, ", "));
}

}  // namespace

std::vector<double> add_iodine(Labelled& labelled, const std::vector<std::uint16_t>& hu, const HuTable& table,
                               const SeriesEnergy& energy, std::vector<std::string>& notes,
                               InputFiles& inputs) {
  InputFiles data = inputs.fresh();
  const Node file = Node::read(data.data_folder() / "phantoms/ct/contrast.yaml", data);
  std::vector<ContrastCandidate> found =
      name_candidates(labelled, read_contrast_rules(file.at("labels")), table);
  measure_candidates(labelled.phantom, hu, found);
  if (found.empty()) return {};
  const CtBeam beam(energy, data);
  const double widening = energy.is_reference() ? 1 : convert_rules(beam, found);
  keep_enhanced(widening * file.at("least_enhancement_hu").number(1, 500), found);
  if (found.empty()) return {};
  std::vector<double> over_water(labelled.phantom.labels.size());
  for (const ContrastCandidate& one : found) {
    over_water[one.label] = mix_in_iodine(one, beam, labelled.phantom);
    labelled.by_ct[one.label] = false;
  }
  notes.push_back(iodine_note(labelled.phantom.labels, energy));
  inputs.add(data);
  return over_water;
}

bool may_hold_contrast(const std::vector<std::uint16_t>& hu, const GridFrame& frame) {
  constexpr double kLeastMm3 = 1e5;
  const std::uint16_t low = hu_code(120), high = hu_code(500);
  std::size_t voxels = 0;
#pragma omp parallel for reduction(+ : voxels)
  for (const std::uint16_t code : hu) voxels += code >= low && code <= high ? 1 : 0;
  return static_cast<double>(voxels) * frame.voxel_volume_mm3() >= kLeastMm3;
}

}  // namespace kerma
