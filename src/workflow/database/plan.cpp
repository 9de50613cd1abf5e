#include "workflow/database/plan.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "io/recorded_names.hpp"
#include "io/text.hpp"
#include "phantom/built_in.hpp"
#include "scanner/field_layers.hpp"
#include "scanner/scanner_reader.hpp"
#include "workflow/database/patient.hpp"

namespace kerma::database {
namespace {

constexpr std::size_t kMaxEntries = 10000;

// Returns the part of the protocol that all entries share, which is everything but the phantom and the beam.
Node base_protocol(Node file) {
  file.allow({"phantoms", "scanner", "kvp", "bowtie", "filter", "collimation_mm", "slice_mm",
              "histories_per_slice", "seed", "position", "table", "physics", "dose"});
  Node base = Node::parse(
      "{scan: {mode: helical, start_angle_deg: average, centre: body}, tally: {by_rotation: true}, run: "
      "{batches: 16}}",
      "the plan", file.folder());
  base.set_node("run.seed", file.get("seed", "1"));
  base.set_node("position", file.get("position", "HFS"));
  base.set_node("scan.table", file.get("table", "false"));
  base.set_node("physics", file.get("physics", "{}"));
  base.set_node("dose", file.get("dose", "{}"));
  base.at("dose").allow({"skeletal_response", "bone_surface"});
  return base;
}

// Returns the slices of an entry. They extend past each end of the phantom until the beam is clear of it,
// except at an end where the body is cut off.
Slices slices_of(const Patient& patient, double slice_mm, double collimation_mm) {
  const double margin_mm = collimation_mm + 10;
  const double low = std::floor((patient.sections.low_mm - (patient.cut_below ? 0 : margin_mm)) / slice_mm);
  const double high = std::ceil(
      (patient.sections.edge_mm(patient.sections.count) + (patient.cut_above ? 0 : margin_mm)) / slice_mm);
  return {low * slice_mm, slice_mm, static_cast<std::size_t>(high - low)};
}

// Returns a protocol for every combination of the plan's scanners and settings of the beam.
std::vector<Node> protocols_by_beam(Node file, Node base) {
  std::vector<Node> protocols = {base};
  for (const auto& [key, place] : {std::pair{"scanner", "scanner"},
                                   {"kvp", "scan.kvp"},
                                   {"bowtie", "scan.bowtie"},
                                   {"collimation_mm", "scan.collimation_mm"}}) {
    for (Node earlier : std::exchange(protocols, {})) {
      for (Node value : file.at(key).one_or_more())
        protocols.emplace_back(earlier.clone()).set_node(place, value);
    }
  }
  for (Node earlier : std::exchange(protocols, {})) {
    for (Node filter : file.get("filter", kNoFilter).one_or_more()) {
      // The default is left out of the protocol, so that it does not change the fingerprint.
      Node protocol = protocols.emplace_back(earlier.clone());
      if (!same_letters(trimmed(filter.text()), kNoFilter)) protocol.set_node("scan.filter", filter);
    }
  }
  return protocols;
}

Beam beam_of_protocol(Node protocol) {
  Node scan = protocol.at("scan");
  const std::optional<Node> filter = scan.find("filter");
  return {lower_case(short_name(protocol.at("scanner"))), lower_case(scan.at("bowtie").text()),
          scan.at("kvp").number(1, 1000), scan.at("collimation_mm").number(0.1, 1000),
          filter ? lower_case(trimmed(filter->text())) : kNoFilter};
}

// Records what a lookup must know of the item's scanner. `scan` is the scan that its protocol gives.
void describe_scanner(const ct::Scan& scan, const InputFiles& inputs, Plan::Item& item) {
  Entry& entry = item.entry;
  Node own = item.protocol.clone();
  InputFiles of_scanner = inputs.fresh();
  const Node scanner = scanner_definition(own.at("scanner"), of_scanner);
  read_tube(scanner, own.at("scan"), of_scanner);
  entry.scanner_fingerprint = of_scanner.digest("");
  entry.ctdi_phantom_cm = static_cast<std::uint64_t>(scan.exposure.ctdi_phantom_cm.value_or(32));
  own.set_text("scan.ctdi_phantom_cm", entry.ctdi_phantom_cm == 16 ? "32" : "16", "the plan");
  item.other_calibration = read_calibration(scanner, own.at("scan"), of_scanner);
  entry.is_predicted = scan.exposure.calibration && scan.exposure.calibration->is_predicted();
  entry.other_is_predicted = item.other_calibration && item.other_calibration->is_predicted();
  const std::optional<Node> dynamic_collimator = scanner.find("dynamic_collimator");
  entry.has_dynamic_collimator = dynamic_collimator && dynamic_collimator->flag();
  entry.has_heel = scan.tube.heel.has_value();
  item.field_geometry = field_geometry_of(scan.tube);
}

}  // namespace

Plan::Plan(Node file, InputFiles& inputs) : settings_(file) {
  Node base = base_protocol(file);
  const std::vector<Node> phantoms = each_phantom(file.at("phantoms"), inputs);
  double count = static_cast<double>(phantoms.size());
  for (const char* key : {"scanner", "kvp", "bowtie", "collimation_mm"})
    count *= static_cast<double>(file.at(key).one_or_more().size());
  count *= static_cast<double>(file.get("filter", kNoFilter).one_or_more().size());
  if (count > kMaxEntries) file.fail(fmt::format("{:.0f} entries; the limit is {}", count, kMaxEntries));
  for (Node item : phantoms) {
    base.set_node("phantom", phantom_of_item(item));
    Node resolved = base.clone();
    InputFiles read = inputs.fresh();
    const std::shared_ptr<const LoadedPhantom> loaded = load_phantom(resolved, air(), read);
    const PhantomData& phantom = loaded->data;
    Patient patient = survey_patient(item, phantom, inputs);
    patient.fingerprint = read.digest(resolved.at("phantom").canonical());
    const std::string neutral_name = "phantom-" + patient.fingerprint.substr(0, 12);
    if (patient.name.empty()) {
      patient.name = neutral_name;
    } else if (has_personal_file(read.files()) && !(is_described(item) && item.find("name"))) {
      file_names_[patients_.size()] = std::exchange(patient.name, neutral_name);
    }
    const bool has_skeleton = std::ranges::any_of(
        phantom.skeleton, [&](const BoneLabel& bone) { return phantom.mass_g(bone.label) > 0; });
    if (has_patient(patient.name))
      file.at("phantoms")
          .fail(fmt::format("two are called {}; give one as {{phantom: ..., name: ...}}",
                            quoted_text(patient.name)));
    patients_.push_back(std::move(patient));
    add_items(file, base, has_skeleton, inputs);
  }
}

bool Plan::has_patient(const std::string& name) const {
  return std::ranges::any_of(patients_, [&](const Patient& one) { return same_letters(one.name, name); });
}

void Plan::add_items(Node file, Node base, bool has_skeleton, InputFiles& inputs) {
  const Patient& patient = patients_.back();
  const std::size_t first = items_.size();
  for (Node protocol : protocols_by_beam(file, base)) {
    Node scan = protocol.at("scan");
    Entry entry;
    entry.phantom = patient.name;
    entry.beam = beam_of_protocol(protocol);
    if (std::any_of(items_.begin() + static_cast<std::ptrdiff_t>(first), items_.end(),
                    [&](const Item& other) { return other.entry.beam == entry.beam; }))
      file.fail(entry.beam.description() + " is listed twice");
    const double collimation_mm = entry.beam.collimation_mm;
    entry.slices =
        slices_of(patient,
                  file.get("slice_mm", "10")
                      .number(std::max(0.5, collimation_mm / 99), std::min(100.0, 99 * collimation_mm)),
                  collimation_mm);
    entry.histories_per_slice = file.get("histories_per_slice", "1e7").count(100, 100'000'000'000);
    entry.axis_y_mm = axis_heights(patient);
    scan.set("range", fmt::format("[{}, {}]", entry.slices.low_mm, entry.slices.edge_mm(entry.slices.count)),
             "the plan");
    scan.set_text("pitch", fmt::format("{}", entry.slices.width_mm / collimation_mm), "the plan");
    Node resolved = protocol.clone();
    const ct::Protocol read = ct::read_protocol(resolved, inputs);
    entry.fingerprint = read.fingerprint;
    if (has_skeleton)
      settings_.set_skeletal_response(resolved.at("dose").at("skeletal_response").text(), inputs);
    items_.push_back({patients_.size() - 1, std::move(entry), protocol});
    describe_scanner(*read.scan(), inputs, items_.back());
  }
}

std::vector<std::vector<std::size_t>> Plan::groups() const {
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::tuple<std::size_t, std::string, double, std::string>, std::size_t> latest;
  for (std::size_t i = 0; i < items_.size(); ++i) {
    const Item& item = items_[i];
    const Beam& beam = item.entry.beam;
    std::size_t& group =
        latest
            .try_emplace({item.patient, beam.scanner, beam.collimation_mm, item.field_geometry},
                         groups.size())
            .first->second;
    if (group < groups.size() && groups[group].size() == kMostLayeredFields) group = groups.size();
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(i);
  }
  return groups;
}

void Plan::take_names_from(const Database& database) {
  // Two of the plan's phantom files may have the same name. The one that the database was built from should
  // keep that name, so the phantoms whose fingerprints match the database's are named first.
  for (const bool must_match : {true, false}) {
    for (const auto& [number, file_name] : file_names_) {
      Patient& patient = patients_[number];
      const Patient* stored = database.find(file_name);
      if (stored == nullptr || database.find(patient.name) != nullptr || has_patient(file_name)) continue;
      if (!must_match || stored->fingerprint == patient.fingerprint) patient.name = stored->name;
    }
  }
  for (Item& item : items_) item.entry.phantom = patients_[item.patient].name;
}

std::vector<std::size_t> Plan::missing_from(const Database& database, bool replace) const {
  settings_.text_for(database);  // This throws if the database has other settings.
  const auto conflict = [&](const std::string& what) {
    if (!replace)
      throw InputError(fmt::format(
          "the database has {} from other inputs; use another name or --out, or replace it with --force",
          what));
  };
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < items_.size(); ++i) {
    const Entry& wanted = items_[i].entry;
    const Patient* patient = database.find(wanted.phantom);
    if (patient != nullptr && patient->fingerprint != patients_[items_[i].patient].fingerprint)
      conflict(quoted_text(wanted.phantom));
    if (std::ranges::any_of(database.entries,
                            [&](const Entry& other) { return other.has_other_scanner_than(wanted); }))
      conflict(fmt::format("the scanner {}", quoted_text(wanted.beam.scanner)));
    const Entry* entry = database.find(wanted.phantom, wanted.beam);
    const bool differs = entry != nullptr && entry->fingerprint != wanted.fingerprint;
    if (differs) conflict(fmt::format("{} with {}", quoted_text(wanted.phantom), wanted.beam.description()));
    if (entry == nullptr || !entry->is_as_good_as(wanted)) missing.push_back(i);
  }
  return missing;
}

}  // namespace kerma::database
