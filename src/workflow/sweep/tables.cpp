#include "workflow/sweep/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "dose/dose_files.hpp"
#include "io/output_files.hpp"
#include "io/recorded_names.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "result/result_hdf5.hpp"
#include "result/summary_csv.hpp"
#include "result/table_spool.hpp"
#include "workflow/sweep/ownership.hpp"

namespace kerma::sweep {
namespace {

constexpr std::uint64_t kSweepFormatVersion = 1;

// These quantities of a case's summary are repeated in each of its rows in sweep.csv. Each pair holds the
// quantity's name and the column's name.
constexpr std::array<std::pair<const char*, const char*>, 7> kTotals = {
    {{"histories", "histories"},
     {"ctdivol", "ctdivol_mGy"},
     {"ctdi_phantom", "ctdi_phantom_cm"},
     {"dlp", "dlp_mGy_cm"},
     {"effective_dose", "effective_dose_mSv"},
     {"water_equivalent_diameter", "water_equivalent_diameter_mm"},
     {"effective_dose_single_sex", "effective_dose_single_sex"}}};

std::string cells_of(const std::string& first, const std::vector<std::string>& values) {
  std::string cells = first;
  for (const std::string& value : values)
    cells += fmt::format(",{}", parse_number(value) ? value : csv_text(value));
  return cells;
}

// Gathers the results of the cases into sweep.csv, summary.csv and sweep.h5. The rows wait on disk, in the
// folder of a lock.
class Collection {
 public:
  Collection(const Sweep& sweep, const std::filesystem::path& out)
      : sweep_(sweep),
        out_(out),
        lock_(out / "tables"),
        csv_(lock_.staging_folder() / kDosesCsv),
        summary_csv_(lock_.staging_folder() / kSummaryCsv),
        columns_(lock_.staging_folder()) {
    csv_.append(fmt::format("{},organ,{}", cells_of("case", sweep.columns()), dose_columns(true)));
    for (const auto& total : kTotals) csv_.append(fmt::format(",{}", total.second));
    csv_.append(fmt::format(",{}\n", kPatientColumns));
    summary_csv_.append(cells_of("case", sweep.columns()) + ",quantity,value,unit,rel_std_error\n");
  }

  // Adds a case, with its result if it is done. Every case must be added, in the sweep's order.
  void add(const Case& one, const Status& status, const std::vector<std::string>& values,
           const std::optional<ResultData>& done) {
    std::ranges::copy(values, std::back_inserter(values_));
    const std::string origin =
        done ? fmt::format("kerma {} on the {}", done->provenance.program_version, done->provenance.backend)
             : "";
    for (const auto& [name, text] :
         {std::pair("cases/id", one.id), {"cases/status", status.name()}, {"cases/made_by", origin}})
      columns_.append({name, {1}, std::vector{text}});
    if (!done) return;
    origins_.insert(origin);
    const ResultData& result = *done;
    std::string totals;
    for (const auto& total : kTotals) {
      const Quantity* found = result.find(total.first);
      totals += fmt::format(",{}", found == nullptr ? "" : csv_number(found->value));
    }
    const std::string cells = cells_of(one.id, values);
    const std::vector<DoseRow> organs = organ_rows(result);
    for (const DoseRow& organ : organs)
      csv_.append(fmt::format("{},{}{},{}\n", cells, dose_cells(organ, true), totals, patient_cells(organ)));
    for (const Quantity& quantity : result.summary)
      summary_csv_.append(fmt::format("{},{}\n", cells, summary_cells(quantity)));
    ResultData rows;
    rows.arrays = summary_columns(result.summary);
    set_organ_rows(organs, rows);
    for (const auto& [name, count] :
         {std::pair("organs/case", organs.size()), {"summary/case", result.summary.size()}})
      rows.set({name, {count}, std::vector<std::uint64_t>(count, one.place)});
    for (const Array& column : rows.arrays) columns_.append(column);
  }

  // Returns each combination of kerma's version and back end that made some of the results.
  const std::set<std::string>& origins() const { return origins_; }

  void write() {
    Hdf5File start = Hdf5File::create(kSweepFormat, kSweepFormatVersion);
    start.write("keys", sweep_.columns());
    start.write("cases/values", values_, {sweep_.cases().size(), sweep_.columns().size()});
    const auto add_columns = [&](const std::filesystem::path& staged) {
      Hdf5File file = Hdf5File::extend(staged);
      columns_.write_to(file);
    };
    write_outputs({{out_ / kDosesCsv, "", std::bind_front(&SpoolFile::move_to, &csv_)},
                   {out_ / kSummaryCsv, "", std::bind_front(&SpoolFile::move_to, &summary_csv_)},
                   {out_ / kSweepHdf5, start.image(), add_columns}},
                  {}, true);
  }

 private:
  const Sweep& sweep_;
  std::filesystem::path out_;
  FileLock lock_;
  SpoolFile csv_, summary_csv_;
  ColumnSpool columns_;
  std::set<std::string> origins_;
  std::vector<std::string> values_;
};

}  // namespace

std::string status_text(const Sweep& sweep, const std::vector<Status>& statuses) {
  constexpr std::size_t kMostListed = 20;
  std::array<std::size_t, kStateNames.size()> counts = {};
  std::string text;
  for (const Case& one : sweep.cases()) {
    const Status& status = statuses[one.place];
    if (++counts.at(static_cast<std::size_t>(status.state)) > kMostListed || status.state == State::kDone)
      continue;
    text += fmt::format("{:<8} {}{}{}\n", status.name(), sweep.description(one),
                        status.cause.empty() ? "" : ": ", status.cause);
  }
  if (std::any_of(counts.begin() + 1, counts.end(), [](std::size_t count) { return count > kMostListed; }))
    text += "...      kerma sweep status --all lists every case\n";
  text += fmt::format("{} of {} cases done", counts[0], statuses.size());
  for (std::size_t i = 1; i < counts.size(); ++i) {
    if (counts.at(i) > 0) text += fmt::format(", {} {}", counts.at(i), kStateNames.at(i));
  }
  return text + "\n";
}

std::string status_csv(const Sweep& sweep, const std::vector<Status>& statuses) {
  std::string text = cells_of("case", sweep.columns()) + ",status,cause\n";
  for (const Case& one : sweep.cases())
    text += fmt::format("{},{},{}\n", cells_of(one.id, one.values), statuses[one.place].name(),
                        csv_text(statuses[one.place].cause));
  return text;
}

std::vector<Status> collect(const Sweep& sweep, const std::filesystem::path& out, InputFiles& notes) {
  claim_folder(sweep, out);
  CaseFolder folder(sweep, out);
  std::vector<Status> statuses = folder.statuses();
  Collection collection(sweep, out);
  for (const Case& one : sweep.cases()) {
    std::optional<ResultData> result;
    try {
      if (statuses[one.place].state == State::kDone)
        result = read_result_hdf5(folder.result(one), ResultPart::kOrgans);
    } catch (const InputError& error) {
      statuses[one.place] = {State::kMissing, error.what()};
    }
    collection.add(one, statuses[one.place],
                   folder.recorded_values(one, !result || withholds_a_name(result->provenance.inputs)),
                   result);
  }
  if (const std::set<std::string>& origins = collection.origins(); origins.size() > 1)
    notes.warn(fmt::format("the cases come from {}", fmt::join(origins, ", and from ")));
  folder.tidy(statuses);
  // A mistake in the sweep file can mark every case as changed, and that must not empty the earlier tables.
  if (std::ranges::count(statuses, State::kDone, &Status::state) == 0) return statuses;
  collection.write();
  return statuses;
}

}  // namespace kerma::sweep
