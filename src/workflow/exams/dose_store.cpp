#include "workflow/exams/dose_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "io/hdf5_file.hpp"
#include "io/sha256.hpp"
#include "io/staged_file.hpp"

namespace kerma::exams {
namespace {

constexpr const char* kStoreFormat = "kerma exam doses";
constexpr std::uint64_t kStoreVersion = 1;
constexpr std::size_t kMostEventsInFile = 4096;

// These two functions call visit(dataset, member) for each column, in both writing and reading.
void for_each_event_column(auto visit) {
  visit("events/status", &EventDoses::status);
  visit("events/assumed", &EventDoses::assumed);
  visit("events/region", &EventDoses::region);
  visit("events/scanner", &EventDoses::scanner);
  visit("events/ctdivol_mGy", &EventDoses::ctdivol_mGy);
  visit("events/dlp_mGy_cm", &EventDoses::dlp_mGy_cm);
  visit("events/ctdi_phantom_cm", &EventDoses::ctdi_phantom_cm);
  visit("events/start_cm", &EventDoses::start_cm);
  visit("events/end_cm", &EventDoses::end_cm);
  visit("events/ctdi_rel_error", &EventDoses::ctdi_rel_error);
  visit("events/female_protocol", &EventDoses::female_protocol);
  visit("events/male_protocol", &EventDoses::male_protocol);
}

void for_each_organ_column(auto visit) {
  visit("organs/organ", &OrganDose::organ);
  visit("organs/dose", &OrganDose::dose);
  visit("organs/std_error", &OrganDose::std_error);
  visit("organs/if_higher", &OrganDose::if_higher);
  visit("organs/if_lower", &OrganDose::if_lower);
}

// Holds the rows of one file. Each exam has the next of the events, and each event the next of the organs.
struct StoredRows {
  std::vector<std::string> keys;
  std::vector<std::uint64_t> event_counts, organ_counts;
  std::vector<EventDoses> events;
  std::vector<OrganDose> organs;

  void add(const std::string& key, const ExamDoses& doses) {
    keys.push_back(key);
    event_counts.push_back(doses.size());
    for (const EventDoses& event : doses) {
      events.push_back(event);
      organ_counts.push_back(event.organs.size());
      organs.insert(organs.end(), event.organs.begin(), event.organs.end());
    }
  }

  std::string image() const {
    Hdf5File file = Hdf5File::create(kStoreFormat, kStoreVersion);
    file.write("exams/key", keys);
    file.write("exams/events", event_counts);
    file.write("events/organs", organ_counts);
    for_each_event_column([&]<class T>(const char* name, T EventDoses::*member) {
      file.write_column<T>(name, events, member);
    });
    for_each_organ_column(
        [&]<class T>(const char* name, T OrganDose::*member) { file.write_column<T>(name, organs, member); });
    return file.image();
  }
};

template <class Row, class T>
void read_stored_column(const Hdf5File& file, const char* name, std::vector<Row>& rows, T Row::*member) {
  std::vector<T> values = file.read<T>(name);
  if (rows.empty()) rows.resize(values.size());
  if (values.size() != rows.size()) file.fail("its columns differ in length");
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].*member = std::move(values[i]);
}

// Moves the next `count` rows out of `rows`.
template <class Row>
std::vector<Row> take_rows(const Hdf5File& file, std::vector<Row>& rows, std::size_t& next,
                           std::uint64_t count) {
  if (count > rows.size() - next) file.fail("it has too few rows");
  const auto first =
      std::make_move_iterator(rows.begin() + static_cast<std::ptrdiff_t>(std::exchange(next, next + count)));
  return {first, first + static_cast<std::ptrdiff_t>(count)};
}

void load_file(const std::filesystem::path& path, const std::set<std::string>& wanted, DosesByKey& found) {
  const Hdf5File file = Hdf5File::open(path, kStoreFormat, kStoreVersion);
  StoredRows rows;
  rows.keys = file.read<std::string>("exams/key");
  if (std::ranges::none_of(rows.keys, [&](const std::string& key) { return wanted.contains(key); })) return;
  rows.event_counts = file.read<std::uint64_t>("exams/events");
  rows.organ_counts = file.read<std::uint64_t>("events/organs");
  for_each_event_column(
      [&](const char* name, auto member) { read_stored_column(file, name, rows.events, member); });
  for_each_organ_column(
      [&](const char* name, auto member) { read_stored_column(file, name, rows.organs, member); });
  if (rows.event_counts.size() != rows.keys.size() || rows.organ_counts.size() != rows.events.size())
    file.fail("its columns differ in length");
  for (std::size_t i = 0, next = 0; i < rows.events.size(); ++i)
    rows.events[i].organs = take_rows(file, rows.organs, next, rows.organ_counts[i]);
  for (std::size_t i = 0, next = 0; i < rows.keys.size(); ++i) {
    ExamDoses doses = take_rows(file, rows.events, next, rows.event_counts[i]);
    if (wanted.contains(rows.keys[i])) found.emplace(rows.keys[i], std::move(doses));
  }
}

}  // namespace

void DoseStore::load(const std::set<std::string>& wanted, DosesByKey& found) {
  std::error_code ignored;
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path().extension() == ".h5" && known_.insert(entry.path()).second) paths.insert(entry.path());
  }
  for (const std::filesystem::path& path : paths) {
    try {
      load_file(path, wanted, found);
    } catch (const InputError&) {
      continue;
    }
  }
}

void DoseStore::save(const DosesByKey& exams) {
  StoredRows rows;
  for (auto exam = exams.begin(); exam != exams.end(); ++exam) {
    rows.add(exam->first, exam->second);
    if (rows.events.size() < kMostEventsInFile && std::next(exam) != exams.end()) continue;
    const std::string image = std::exchange(rows, {}).image();
    const std::filesystem::path path = folder_ / fmt::format("{:.32}.h5", sha256(image));
    make_writable_folder(folder_);
    replace_file(path, image);
    known_.insert(path);
  }
}

}  // namespace kerma::exams
