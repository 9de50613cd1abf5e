#include "phantom/skeletal_response.hpp"

#include <fmt/format.h>

#include <array>

#include "core/error.hpp"
#include "core/units.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "phantom/skeleton.hpp"

namespace kerma {
namespace {

// A ResponseTable holds the responses of red marrow and endosteum in Gy m2, by bone site and then by energy
// in keV.
using ResponseTable = std::map<std::uint32_t, std::map<double, std::array<double, 2>>>;

constexpr std::array<double, 25> kIcrp116KeV = {10,   15,   20,   30,   40,   50,   60,   80,   100,
                                                150,  200,  300,  400,  500,  600,  800,  1000, 1500,
                                                2000, 3000, 4000, 5000, 6000, 8000, 10000};

ResponseTable read_response_columns(const std::string& text, const std::string& source) {
  const TextTable::Names energy = {"energy_MeV", "energy_keV"};
  const TextTable::Names marrow = {"active_marrow_Gy_m2", "red_marrow_Gy_m2"};
  const TextTable::Names surface = {"endosteum_Gy_m2", "bone_surface_Gy_m2"};
  const TextTable table = TextTable::parse(text, source, {energy, marrow, surface});
  const std::optional<std::size_t> sites = table.find({"icrp110_id"});
  const double unit_keV = table.find({"energy_MeV"}) ? 1000 : 1;
  ResponseTable responses;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double site = sites ? table.number(row, *sites) : 0;
    if (site < 0 || site > kMaxLabelId || site != std::floor(site))
      table.fail(row, "icrp110_id is not a label's id");
    const double energy_keV = unit_keV * table.number(row, table.column(energy));
    if (energy_keV <= 0) table.fail(row, table.column(energy), "an energy must be above zero");
    const std::array values = {table.number(row, table.column(marrow)),
                               table.number(row, table.column(surface))};
    if (!responses[static_cast<std::uint32_t>(site)].emplace(energy_keV, values).second)
      table.fail(row, sites ? "this site has this energy twice"
                            : "this energy appears twice; sites need a column icrp110_id");
  }
  return responses;
}

bool is_wide_row(std::string_view line) {
  const std::vector<std::string_view> cells = words(line);
  return cells.size() > kIcrp116KeV.size() && parse_count(cells[0]).has_value();
}

// Reads the layout that has one row for each bone site. A row holds the site's number, red marrow's responses
// at the 25 energies of ICRP 116, and then endosteum's.
ResponseTable read_wide_rows(const std::string& text, const std::string& source, InputFiles& inputs) {
  std::map<std::uint64_t, std::uint32_t> id_of;
  for (const auto& [id, site] : bone_sites(inputs))
    id_of[site.region] = id_of[std::uint64_t{100} * site.id] = site.id;
  ResponseTable responses;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    const auto fail = [&, at = ++number](const std::string& message) {
      throw InputError(fmt::format("{}:{}: {}", source, at, message));
    };
    const std::vector<std::string_view> cells = words(line);
    const std::optional<std::uint64_t> region = cells.empty() ? std::nullopt : parse_count(cells[0]);
    if (!region) continue;
    if (cells.size() != 1 + 2 * kIcrp116KeV.size()) fail("expected a region's number and 50 values");
    if (!id_of.contains(*region)) fail(fmt::format("{} is not the number of a bone region", *region));
    if (responses.contains(id_of[*region])) fail(fmt::format("region {} appears twice", *region));
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
      std::string cell(cells[i + 1]);
      std::ranges::replace(cell, ',', '.');
      const std::optional<double> value = parse_number(cell);
      if (!value) fail(quoted_text(cells[i + 1]) + " is not a number");
      responses[id_of[*region]][kIcrp116KeV.at(i % kIcrp116KeV.size())].at(i / kIcrp116KeV.size()) =
          value.value_or(0);
    }
  }
  return responses;
}

// Converts one tissue's responses to kerma's units, and checks them. A response divided by its energy is a
// mass energy-absorption coefficient, so a value that no tissue could have reveals a wrong unit.
ResponseFunction function_of(const std::map<double, std::array<double, 2>>& values_by_energy,
                             std::size_t tissue, const std::string& where) {
  constexpr double kKeVMm2PerGram = 1e12 * 1e6 / (kPicograyPerEvPerGram * kEvPerKeV);
  ResponseFunction function;
  for (const auto& [energy_keV, values] : values_by_energy) {
    function.energies_keV.push_back(energy_keV);
    function.values.push_back(values.at(tissue) * kKeVMm2PerGram);
  }
  const auto fail = [&](const std::string& fault) { throw InputError(fmt::format("{} {}", where, fault)); };
  if (function.energies_keV.front() > 15 || function.energies_keV.back() < 150)
    fail("must span 15 to 150 keV");
  if (std::ranges::all_of(function.values, [](double value) { return value == 0; })) return function;
  if (std::ranges::min(function.values) <= 0) fail("must be above zero at every energy, or zero at all");
  for (const double energy_keV : {kMinEnergyKeV, 10.0, 30.0, 100.0, 150.0, 800.0}) {
    const double over_energy = function(energy_keV) / energy_keV / (kMmPerCm * kMmPerCm);
    if (over_energy > 0.005 && over_energy < 0.3 + 5e4 / std::pow(energy_keV, 3)) continue;
    fail(fmt::format("amounts to {:.3g} cm2/g at {:g} keV, which no tissue has; the unit is Gy m2",
                     over_energy, energy_keV));
  }
  return function;
}

// Extends a site's function to higher energies with the skeleton's average, and replaces a function that is
// zero with that average. Above 200 keV the electrons' range exceeds the size of the trabeculae, so every
// site is within 3% of the average.
void complete_from_average(ResponseFunction& function, const ResponseFunction& average) {
  if (function.values[0] == 0) function = average;
  for (std::size_t i = 0; i < average.values.size(); ++i) {
    if (average.energies_keV[i] <= function.energies_keV.back()) continue;
    function.energies_keV.push_back(average.energies_keV[i]);
    function.values.push_back(average.values[i]);
  }
}

ResponsesBySite responses_of(const ResponseTable& table, const std::string& source) {
  ResponsesBySite responses;
  for (const auto& [site, values_by_energy] : table) {
    const std::string where =
        fmt::format("{}: the response{} of", source, site > 0 ? fmt::format(" at site {}", site) : "");
    responses[site] = {function_of(values_by_energy, 0, where + " red marrow"),
                       function_of(values_by_energy, 1, where + " endosteum")};
  }
  if (responses.empty()) throw InputError(source + ": the table has no rows");
  return responses;
}

// Every run reads such tables, and parsing them would take a third of the time for its whole protocol.
ResponsesBySite cached_column_responses(const DigestedText& read, const std::string& source, Cache& cache) {
  struct Parsed {
    ResponsesBySite responses;
    std::size_t characters;
    std::size_t bytes() const { return 4 * characters; }
  };
  const auto parse = [&] {
    return Parsed{responses_of(read_response_columns(read.text, source), source), read.text.size()};
  };
  return cache.get<Parsed>("skeletal response", read.file.sha256, parse)->responses;
}

// The built-in tables are known to be in columns, so their layout is not examined.
ResponsesBySite built_in_responses(const std::string& name, InputFiles& inputs) {
  const std::filesystem::path path = inputs.data_folder() / "phantoms/skeleton" / name;
  return cached_column_responses(*inputs.read_digested(path), path.string(), inputs.cache());
}

}  // namespace

ResponsesBySite read_skeletal_responses(const std::filesystem::path& path, InputFiles& inputs) {
  const std::shared_ptr<const DigestedText> read = inputs.read_digested(path);
  const std::string source = path.string();
  return std::ranges::any_of(split(read->text, '\n'), is_wide_row)
             ? responses_of(read_wide_rows(read->text, source, inputs), source)
             : cached_column_responses(*read, source, inputs.cache());
}

SkeletalResponse average_skeletal_response(InputFiles& inputs) {
  return built_in_responses("average-response.csv", inputs).at(0);
}

ResponsesBySite skeletal_responses_by_site(InputFiles& inputs) {
  const SkeletalResponse average = average_skeletal_response(inputs);
  ResponsesBySite responses = built_in_responses("response-by-site.csv", inputs);
  for (auto& [site, response] : responses) {
    complete_from_average(response.marrow, average.marrow);
    complete_from_average(response.surface, average.surface);
  }
  responses[0] = average;
  return responses;
}

}  // namespace kerma
