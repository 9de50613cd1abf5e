#include "workflow/exams/technique.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "io/text.hpp"
#include "scanner/model_names.hpp"
#include "scanner/scanner_reader.hpp"

namespace kerma::exams {
namespace {

constexpr const char* kGeneric = "generic";
constexpr double kLeastKvp = 70, kMostKvp = 150, kUsualKvp = 120;
// Reports round their values, so a length or a width within this share of another is taken to be the same.
constexpr double kRounding = 0.01;

using Offer = TechniqueChooser::Offer;

double nearest_of(const std::vector<double>& offered, double wanted) {
  if (offered.empty()) return parse_number(fmt::format("{:.3g}", wanted)).value_or(wanted);
  return std::ranges::min(offered, {}, [&](double value) { return std::abs(std::log(value / wanted)); });
}

bool is_near(double value, double wanted) { return std::abs(value / wanted - 1) <= kRounding; }

struct TubeSetting {
  double kvp = kUsualKvp;
  bool has_tin = false;
  std::optional<double> milliamperes = {};
};

// Writes the keys of one scan. Each step may depend on those before it.
class ScanWriter {
 public:
  ScanWriter(const ReportedEvent& event, const EventFacts& facts, const EventPlace& place)
      : event_(event),
        facts_(facts),
        place_(place),
        words_(words_of_name(event.protocol)),
        type_(facts.type) {}

  Technique write(const Offer& own, const Offer& generic) {
    choose_tubes(own);
    choose_type();
    choose_scanner(own, generic);
    write_beam();
    write_path();
    write_current();
    write_output();
    return technique_;
  }

 private:
  void put(const char* key, const auto& value) { technique_.scan += fmt::format("  {}: {}\n", key, value); }
  void put_number(const char* key, double value) { put(key, fmt::format("{:.7g}", value)); }
  void assume(std::string item) { technique_.assumed.push_back(std::move(item)); }
  bool has_word(const char* word) const { return std::ranges::count(words_, word) > 0; }

  void choose_tubes(const Offer& own) {
    constexpr double kLeastTinGapKv = 35;
    for (const ReportedTube& tube : event_.tubes) {
      const std::optional<double> kvp = if_within(tube.kvp, kLeastKvp - 10, kMostKvp + 10);
      if (tubes_.size() == (type_ == EventType::kLocaliser ? 1 : 2)) break;
      if (kvp)
        tubes_.push_back({std::clamp(std::round(*kvp), kLeastKvp, kMostKvp), tube.has_tin,
                          if_within(tube.milliamperes, 1, 3000)});
      if (kvp && !is_near(tubes_.back().kvp, *kvp)) assume(fmt::format("voltage {:g} kV", tubes_.back().kvp));
    }
    if (tubes_.empty()) {
      tubes_.emplace_back();
      assume(fmt::format("voltage {:g} kV", kUsualKvp));
    }
    // No report names a tin filter. It is usual on the harder tube of a dual-energy scan, and a name may show
    // it.
    TubeSetting& hardest = *std::ranges::max_element(tubes_, {}, &TubeSetting::kvp);
    const bool is_dual_energy =
        hardest.kvp - std::ranges::min(tubes_, {}, &TubeSetting::kvp).kvp >= kLeastTinGapKv;
    if (hardest.has_tin || !(has_word("sn") || has_word("tin") || (is_dual_energy && own.has_tin))) return;
    hardest.has_tin = true;
    assume("filter tin");
  }

  // An axial scan of one rotation is the same as a stationary scan, and one of several is a stack.
  void choose_type() {
    constexpr double kUsualLocaliserMm = 5;
    wanted_mm_ = facts_.collimation_mm.value_or(type_ == EventType::kLocaliser ? kUsualLocaliserMm
                                                                               : kUsualCollimationMm);
    if (type_ != EventType::kAxial && type_ != EventType::kStationary) return;
    const bool fills_length = type_ == EventType::kStationary && !facts_.collimation_mm;
    const bool is_one = place_.length_mm() <= (1 + kRounding) * kWidestCollimationMm &&
                        (fills_length || place_.length_mm() < 1.5 * wanted_mm_);
    type_ = is_one ? EventType::kStationary : EventType::kAxial;
    if (is_one) wanted_mm_ = place_.length_mm();
  }

  // The voltage, the filter and a stationary scan's width matter more to the doses than the model does, so a
  // scanner that lacks one of them gives way to the generic one.
  void choose_scanner(const Offer& own, const Offer& generic) {
    const auto can_give = [&](const TubeSetting& tube) {
      return nearest_of(own.kvp, tube.kvp) == tube.kvp && (own.has_tin || !tube.has_tin);
    };
    const bool fits =
        std::ranges::all_of(tubes_, can_give) && (tubes_.size() == 1 || own.has_second_tube) &&
        (type_ != EventType::kStationary || is_near(nearest_of(own.collimation_mm, wanted_mm_), wanted_mm_));
    offer_ = fits ? own : generic;
    technique_.scanner = offer_.name;
    if (!offer_.is_same) assume("scanner " + offer_.name);
    collimation_mm_ = nearest_of(offer_.collimation_mm, wanted_mm_);
    if (!facts_.collimation_mm || !is_near(collimation_mm_, *facts_.collimation_mm))
      assume(fmt::format("collimation {:g} mm", collimation_mm_));
  }

  void write_beam() {
    const bool is_stated = event_.ctdi_phantom_cm == 16 || event_.ctdi_phantom_cm == 32;
    const bool seems_head = place_.region->is_of_head() ||
                            (place_.region->range == "head-neck" && facts_.has_head_output == true);
    technique_.ctdi_phantom_cm = (is_stated ? event_.ctdi_phantom_cm == 16 : seems_head) ? 16 : 32;
    if (!is_stated) assume(fmt::format("ctdi_phantom {} cm", technique_.ctdi_phantom_cm));
    const char* const bowtie = technique_.ctdi_phantom_cm == 16 ? "head" : "body";
    assume(fmt::format("bowtie {}", bowtie));
    put("mode", name_of(type_));
    put("kvp", tubes_.front().kvp);
    if (tubes_.front().has_tin) put("filter", "tin");
    put("bowtie", bowtie);
    put("collimation_mm", collimation_mm_);
    if (tubes_.size() == 1) return;
    const std::optional<double> first = tubes_.front().milliamperes, second = tubes_.back().milliamperes;
    if (!first || !second) assume("current_ratio 1");
    put("second_tube", fmt::format("{{kvp: {}, filter: {}, current_ratio: {:.4g}}}", tubes_.back().kvp,
                                   tubes_.back().has_tin ? "tin" : "none",
                                   first && second ? std::clamp(*second / *first, 0.05, 20.0) : 1));
  }

  // With the start angle averaged, the pitch changes no dose at a given CTDIvol. So an axial scan's pitch is
  // chosen to give the right length.
  void write_path() {
    length_mm_ = place_.length_mm();
    if (type_ == EventType::kStationary) {
      length_mm_ = collimation_mm_;
      put("z_mm", fmt::format("{:.1f}", (place_.top_mm + place_.bottom_mm) / 2));
    } else {
      put("range", fmt::format("[{:.3f}, {:.3f}]", place_.top_mm, place_.bottom_mm));
    }
    pitch_ = facts_.pitch;
    if (type_ == EventType::kAxial) {
      // The steps are made a little longer than they need be, so that rounding cannot add a rotation.
      constexpr double kSlack = 1.0001;
      const double rotations =
          std::max(2.0, std::round(length_mm_ / (std::max(0.5, pitch_) * collimation_mm_)));
      pitch_ = kSlack * length_mm_ / rotations / collimation_mm_;
    }
    if (type_ == EventType::kAxial || type_ == EventType::kHelical) put_number("pitch", pitch_);
    if (type_ == EventType::kLocaliser) {
      const int angle_deg = has_word("lat") || has_word("lateral") ? 90 : has_word("pa") ? 180 : 0;
      put("angle_deg", angle_deg);
      assume(fmt::format("tube_angle {}", angle_deg));
    } else {
      put("start_angle_deg", "average");
    }
    put("centre", "body");
    put("table", "true");
  }

  // Returns whether the current varied, if the event shows that.
  std::optional<bool> is_modulated() const {
    constexpr double kLeastPeakOverMean = 1.05;
    if (event_.modulation_strength >= 0) return event_.modulation_strength > 0;
    const std::string word = name_key(event_.modulation);
    for (const char* off : {"none", "off", "no", "false", "0", "constant", "fixed", "manual"}) {
      if (word == off) return false;
    }
    if (!word.empty()) return true;
    if (event_.tubes.empty()) return std::nullopt;
    const std::optional<double> mean = if_within(event_.tubes.front().milliamperes, 1, 3000),
                                most = if_within(event_.tubes.front().most_milliamperes, 1, 3000);
    return mean && most ? std::optional(*most > kLeastPeakOverMean * *mean) : std::nullopt;
  }

  void write_current() {
    if (type_ == EventType::kLocaliser || type_ == EventType::kStationary || event_.currents_mA.size() > 1)
      return;
    const std::optional<bool> stated = is_modulated();
    if (!stated.value_or(!place_.region->is_of_head())) {
      if (!stated) assume("modulation none");
      return;
    }
    const std::string word = name_key(event_.modulation);
    const bool is_along_z = word == "zec" || word == "z" || word == "zdom" || word == "longitudinal" ||
                            event_.modulation_strength;
    put("current", "auto");
    put("modulation", fmt::format("{{strength: {:g}, angular: {}}}",
                                  if_within(event_.modulation_strength, 0, 1).value_or(0.5), !is_along_z));
    assume(is_along_z ? "modulation along z" : "modulation along z and by angle");
  }

  // Organ doses follow the DLP more closely than the CTDIvol, so the DLP is kept if the two cannot both be.
  void write_output() {
    put("ctdi_phantom_cm", technique_.ctdi_phantom_cm);
    if (facts_.dlp_mGy_cm || facts_.ctdivol_mGy) {
      const double ctdivol =
          facts_.dlp_mGy_cm ? kMmPerCm * *facts_.dlp_mGy_cm / length_mm_ : facts_.ctdivol_mGy.value_or(0);
      if (!facts_.ctdivol_mGy || std::abs(ctdivol / *facts_.ctdivol_mGy - 1) > 2 * kRounding)
        assume(fmt::format("ctdivol {:.3g} mGy from the DLP", ctdivol));
      if (!facts_.dlp_mGy_cm) assume("dlp from the CTDIvol");
      return put_number("ctdivol_mGy", ctdivol);
    }
    const std::optional<double> current = tubes_.front().milliamperes;
    const std::optional<double> rotation =
        event_.tubes.empty() ? std::nullopt : event_.tubes.front().rotation_s;
    const bool is_per_rotation = type_ == EventType::kHelical || type_ == EventType::kAxial;
    const std::optional<double> seconds =
        if_within(is_per_rotation ? rotation : event_.exposure_s, 0.05, 100);
    if (!current || !seconds || !offer_.is_calibrated) {
      technique_.fault = "no output";
      return;
    }
    put_number("mas_per_rotation", *current * *seconds);
    assume("output from the mAs");
  }

  const ReportedEvent& event_;
  const EventFacts& facts_;
  const EventPlace& place_;
  std::vector<std::string> words_;
  EventType type_;
  std::vector<TubeSetting> tubes_;
  Offer offer_;
  double wanted_mm_ = 0, collimation_mm_ = 0, length_mm_ = 0, pitch_ = 1;
  Technique technique_;
};

std::vector<double> listed_numbers(Node scanner, const char* key) {
  std::vector<double> values;
  if (const std::optional<Node> list = scanner.find(key)) {
    for (Node item : list->one_or_more()) values.push_back(item.number(1e-3, 1e4));
  }
  return values;
}

}  // namespace

Offer TechniqueChooser::offer_for(const std::string& model) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = offers_.find(model); known != offers_.end()) return known->second;
  std::optional<ScannerModel> found = find_scanner_model(model, inputs_);
  // A table may give the name of a built-in scanner.
  const std::string name = lower_case(model);
  if (std::error_code ignored;
      !found && name.find('/') == std::string::npos &&
      std::filesystem::is_regular_file(inputs_.data_folder() / kScannerFolder / (name + ".yaml"), ignored))
    found = ScannerModel{name, name != kGeneric};
  Offer offer = {found ? found->scanner : kGeneric, found && found->is_same};
  const Node scanner = scanner_definition(Node::of_texts({offer.name}, "the scanner"), inputs_);
  offer.kvp = listed_numbers(scanner, "kvp");
  offer.collimation_mm = listed_numbers(scanner, "collimation_mm");
  offer.has_tin = std::ranges::count(filter_names(scanner), "tin") > 0;
  offer.has_second_tube = scanner.find("second_tube").has_value();
  offer.is_calibrated = scanner.find("calibration").has_value();
  return offers_[model] = offer;
}

Technique TechniqueChooser::choose(const ReportedEvent& event, const EventFacts& facts,
                                   const EventPlace& place) {
  return ScanWriter(event, facts, place).write(offer_for(event.model), offer_for(kGeneric));
}

}  // namespace kerma::exams
