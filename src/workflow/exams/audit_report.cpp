#include "workflow/exams/audit_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "io/text.hpp"
#include "kerma/runner.hpp"
#include "plot/box_chart.hpp"
#include "plot/svg.hpp"
#include "study/common/page.hpp"
#include "workflow/exams/event_facts.hpp"

namespace kerma::exams {
namespace {

using Cells = std::vector<std::string>;

// The first `texts` columns hold text, and the others numbers.
std::string html_table(const Cells& header, const std::vector<Cells>& rows, std::size_t texts) {
  std::string html = "<div class='scroll'><table class='numbers'>\n<thead><tr>";
  for (std::size_t i = 0; i < header.size(); ++i)
    html += fmt::format("<th style='white-space: normal{}'>{}</th>", i < texts ? "; text-align: left" : "",
                        svg::escaped(header[i]));
  html += "</tr></thead><tbody>\n";
  for (const Cells& cells : rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i)
      html +=
          fmt::format("<td{}>{}</td>", i < texts ? " style='text-align: left'" : "", svg::escaped(cells[i]));
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string three_digits(double value) {
  return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:#.3g}", value);
}

std::string percentage(std::size_t part, std::size_t whole) {
  return fmt::format("{:.1f}%",
                     100 * static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1)));
}

// Holds what the audit shows of one exam.
struct Audited {
  std::string code, region, protocol, model, size;
  double ctdivol_mGy = 0, dlp_mGy_cm = 0, effective_mSv = 0;
};

// A child is classed by age, since a mass is often missing.
std::string size_class(const ReportedPatient& patient) {
  const auto band = [](double value, const std::vector<int>& edges, const char* unit) {
    const auto above = std::ranges::upper_bound(edges, value, std::less<double>());
    if (above == edges.end()) return fmt::format("{} {} or more", edges.back(), unit);
    return fmt::format("{} to {} {}", above == edges.begin() ? 0 : *(above - 1), *above, unit);
  };
  if (if_within(patient.age_years, 0, 17.99))
    return band(patient.age_years.value_or(0), {1, 5, 10, 15, 18}, "years");
  const std::optional<double> mass_kg = if_within(patient.mass_kg, 3, 400);
  return mass_kg ? band(*mass_kg, {50, 70, 90, 110}, "kg") : "unknown size";
}

// A localiser adds little to an exam's dose, so an exam that lacks only those is still audited.
std::optional<Audited> audited(const CodedExam& coded) {
  if (!coded.main_event || coded.sum.lacks_events) return std::nullopt;
  const auto is_localiser = [&](std::size_t i) {
    return EventFacts::of(coded.exam->events[i]).type == EventType::kLocaliser;
  };
  for (std::size_t i = 0; i < coded.doses->size(); ++i) {
    if (coded.doses->at(i).status != kOk && !is_localiser(i)) return std::nullopt;
  }
  const std::size_t main = *coded.main_event;
  if (is_localiser(main)) return std::nullopt;
  const EventDoses& event = coded.doses->at(main);
  const bool is_child = if_within(coded.exam->patient.age_years, 0, 17.99).has_value();
  const auto or_unnamed = [](const std::string& name) { return name.empty() ? "unnamed" : name; };
  return Audited{
      coded.code,
      fmt::format("{}, {:g} cm{}", event.region, event.ctdi_phantom_cm, is_child ? ", children" : ""),
      or_unnamed(coded.protocols[main]),
      or_unnamed(coded.models[main]),
      size_class(coded.exam->patient),
      event.ctdivol_mGy,
      coded.sum.dlp_16cm + coded.sum.dlp_32cm,
      coded.sum.effective_mSv()};
}

using AuditGroup = std::vector<const Audited*>;

std::vector<double> sorted_values(const AuditGroup& group, double Audited::*value) {
  std::vector<double> values;
  values.reserve(group.size());
  for (const Audited* exam : group) values.push_back(exam->*value);
  std::ranges::sort(values);
  return values;
}

// Returns the exams by region and then by a second text, if there is one. Groups whose texts start with
// numbers are in the order of those.
std::vector<AuditGroup> groups_by(const std::vector<Audited>& exams, std::string Audited::*text) {
  std::map<std::tuple<std::string, double, std::string>, AuditGroup> by_key;
  for (const Audited& exam : exams) {
    const std::string second = text == nullptr ? "" : exam.*text;
    by_key[{exam.region, parse_number(second.substr(0, second.find(' '))).value_or(1e9), second}].push_back(
        &exam);
  }
  std::vector<AuditGroup> groups;
  groups.reserve(by_key.size());
  for (auto& [key, group] : by_key) groups.push_back(std::move(group));
  return groups;
}

std::string distributions(const char* title, const char* heading, const std::vector<Audited>& exams,
                          std::string Audited::*text) {
  constexpr std::size_t kMostBoxes = 30, kMostRows = 300, kLongestLabel = 28;
  const std::vector<AuditGroup> groups = groups_by(exams, text);
  std::vector<std::size_t> by_size(groups.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, std::greater<>(), [&](std::size_t i) { return groups[i].size(); });
  std::vector<std::size_t> ranks(groups.size());
  for (std::size_t rank = 0; rank < by_size.size(); ++rank) ranks[by_size[rank]] = rank;
  std::vector<Cells> rows;
  std::vector<ValueGroup> boxes;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (ranks[i] >= kMostRows) continue;
    const Audited& first = *groups[i].front();
    Cells& cells =
        rows.emplace_back(text == nullptr ? Cells{first.region} : Cells{first.region, first.*text});
    cells.push_back(std::to_string(groups[i].size()));
    for (const auto value : {&Audited::ctdivol_mGy, &Audited::dlp_mGy_cm, &Audited::effective_mSv}) {
      for (const double share : {0.5, 0.75})
        cells.push_back(three_digits(quantile_of(sorted_values(groups[i], value), share)));
    }
    if (ranks[i] < kMostBoxes)
      boxes.push_back(
          {first.region + (text == nullptr ? "" : ": " + printable((first.*text).substr(0, kLongestLabel))),
           sorted_values(groups[i], &Audited::effective_mSv)});
  }
  Cells header = {
      "Region and CTDI phantom", "Exams",          "CTDIvol (mGy), median",        "Third quartile",
      "DLP (mGy cm), median",    "Third quartile", "Effective dose (mSv), median", "Third quartile"};
  if (text != nullptr) header.insert(header.begin() + 1, heading);
  const std::string left_out =
      groups.size() > kMostBoxes
          ? fmt::format("<p>Of {} groups, the chart shows the {} largest and the table the {} largest.</p>\n",
                        groups.size(), kMostBoxes, std::min(kMostRows, groups.size()))
          : "";
  return fmt::format("<h2>{}</h2>\n{}{}{}", title, box_chart(title, "Effective dose (mSv)", boxes), left_out,
                     html_table(header, rows, text == nullptr ? 1 : 2));
}

std::string outliers(const std::vector<Audited>& exams) {
  constexpr std::size_t kFewestExams = 10, kMostListed = 50;
  constexpr double kLeastRatio = 2, kFence = 1.5;
  std::vector<std::pair<double, const Audited*>> found;
  for (const AuditGroup& group : groups_by(exams, &Audited::size)) {
    if (group.size() < kFewestExams) continue;
    const std::vector<double> values = sorted_values(group, &Audited::dlp_mGy_cm);
    const double median = quantile_of(values, 0.5), upper = quantile_of(values, 0.75);
    const double limit = std::max(kLeastRatio * median, upper + kFence * (upper - quantile_of(values, 0.25)));
    for (const Audited* exam : group) {
      if (exam->dlp_mGy_cm > limit) found.emplace_back(exam->dlp_mGy_cm / median, exam);
    }
  }
  std::ranges::stable_sort(found, std::greater<>(), &std::pair<double, const Audited*>::first);
  std::vector<Cells> rows;
  for (const auto& [ratio, exam] : std::span(found).first(std::min(found.size(), kMostListed)))
    rows.push_back({exam->code, exam->region, exam->protocol, exam->size, three_digits(exam->dlp_mGy_cm),
                    three_digits(ratio), three_digits(exam->effective_mSv)});
  return fmt::format(
      "<h2>Outliers</h2>\n<p>An exam is an outlier if its DLP is over twice the median for its region and "
      "size, and over "
      "1.5 interquartile ranges above the third quartile. Only groups of at least {} exams are tested. "
      "Found: {}.{}</p>\n{}",
      kFewestExams, found.size(),
      found.size() > kMostListed ? fmt::format(" The highest {} are listed.", kMostListed) : "",
      rows.empty() ? ""
                   : html_table({"Exam", "Region", "Protocol", "Size", "DLP (mGy cm)", "Times the median",
                                 "Effective dose (mSv)"},
                                rows, 4));
}

std::string counts_table(const char* heading, const std::map<std::string, std::size_t>& counts,
                         std::size_t events) {
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater<>(), &std::pair<std::string, std::size_t>::second);
  std::vector<Cells> rows;
  rows.reserve(sorted.size());
  for (const auto& [name, count] : sorted)
    rows.push_back({name, std::to_string(count), percentage(count, events)});
  return html_table({heading, "Events", "Share"}, rows, 1);
}

std::string assumptions_and_faults(const std::vector<CodedExam>& exams) {
  std::map<std::string, std::size_t> assumed, faults;
  std::size_t events = 0, with_doses = 0;
  for (const CodedExam& coded : exams) {
    events += coded.sum.events;
    with_doses += coded.sum.events_with_doses;
    for (const EventDoses& event : *coded.doses) {
      if (event.status != kOk) ++faults[event.status];
      std::set<std::string_view> keywords;
      for (const std::string_view item : split(event.assumed, ';')) {
        if (!words(item).empty()) keywords.insert(words(item).front());
      }
      for (const std::string_view keyword : keywords) ++assumed[std::string(keyword)];
    }
  }
  return "<h2>What was assumed</h2>\n<p>The shares are of the events that have doses. No report gives a "
         "scan's position or "
         "bowtie, or the shape of its modulation. The column <code>assumed</code> of <code>events.csv</code> "
         "has the values.</p>\n" +
         counts_table("Assumed", assumed, with_doses) + "<h2>Events without doses</h2>\n" +
         (faults.empty() ? "<p>There are none.</p>\n" : counts_table("Status", faults, events));
}

}  // namespace

std::string audit_report(const std::vector<CodedExam>& exams, const InputCounts& counts) {
  std::vector<Audited> shown;
  std::set<std::string> patients;
  std::size_t events = 0, with_doses = 0, incomplete = 0;
  for (const CodedExam& coded : exams) {
    if (std::optional<Audited> one = audited(coded)) shown.push_back(std::move(*one));
    patients.insert(coded.patient_code);
    events += coded.sum.events;
    with_doses += coded.sum.events_with_doses;
    incomplete += coded.sum.status() == std::string_view(kOk) ? 0U : 1U;
  }
  std::string body =
      facts({{"Exams", fmt::format("{}, of which {} incomplete and {} in the distributions", exams.size(),
                                   incomplete, shown.size())},
             {"Patients", std::to_string(patients.size())},
             {"Events", fmt::format("{}, of which {} with doses; repeats left out: {}", events, with_doses,
                                    counts.repeated_events)},
             {"Files", fmt::format("dose reports: {}; tables: {}; other objects passed over: {}; damaged: {}",
                                   counts.reports, counts.tables, counts.other_objects, counts.damaged)},
             {"Program", "kerma " + version()}});
  body +=
      "<p>Each exam was simulated on a stylised body of its patient's sex, age and size. Effective dose has "
      "the tissue weights "
      "of ICRP 103, and is that of the patient's sex alone. An exam's region, protocol, scanner and CTDIvol "
      "are those of its event "
      "with the highest DLP, and its DLP and effective dose are sums over all its events. The distributions "
      "leave out an exam in "
      "which any event but a localiser has no doses. A box spans the quartiles, its line is the median, and "
      "its whiskers reach "
      "to the 5th and 95th percentiles.</p>\n";
  if (!shown.empty()) {
    body += distributions("By region", "", shown, nullptr) +
            distributions("By protocol", "Protocol", shown, &Audited::protocol) +
            distributions("By scanner", "Scanner", shown, &Audited::model) +
            distributions("By size", "Size", shown, &Audited::size) + outliers(shown);
  }
  return bare_page("CT exams", "dose audit", body + assumptions_and_faults(exams));
}

}  // namespace kerma::exams
