#include "support/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/ct/absolute_doses.hpp"
#include "study/ct/simulate.hpp"
#include "support/shared_data.hpp"

namespace kerma::test {
namespace {

Node with_settings(Node file, const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) file.set(setting, "setting");
  return file;
}

template <class Row>
const Row& find_named(const std::vector<Row>& rows, const std::string& name) {
  const auto found = std::find_if(rows.begin(), rows.end(), [&](const Row& row) { return row.name == name; });
  if (found == rows.end()) throw std::runtime_error("no row is named " + name);
  return *found;
}

double std_error(const DoseRow& row) { return row.energy_eV_per_photon * row.rel_std_error.value_or(0); }

}  // namespace

Node shared_case(const std::string& name, const std::vector<std::string>& settings) {
  InputFiles inputs;
  return with_settings(Node::read(shared_path("cases/" + name), inputs), settings);
}

Node protocol_text(const std::string& yaml, const std::vector<std::string>& settings) {
  return with_settings(Node::parse(yaml, "protocol"), settings);
}

ct::Protocol read(const Node& protocol) {
  InputFiles inputs;
  return ct::read_protocol(protocol, inputs);
}

Result simulate(const Node& protocol, Backend backend) {
  return simulator_on(backend)([&] { return read(protocol); });
}

ct::Simulator simulator_on(Backend backend) {
  return [backend](const std::function<ct::Protocol()>& make) {
    const ct::Problem problem(make());
    SoloTeam team;
    return ct::simulate(problem, *executor_for(problem, backend), team);
  };
}

Result simulate_calibrated(const Node& protocol, Backend backend) {
  InputFiles inputs;
  Result result = simulate(protocol, backend);
  ct::CtdiwCache cache;
  const ct::Protocol same = read(protocol);
  ct::add_absolute_doses(same, same.scan(), simulator_on(backend), result, inputs, cache);
  return result;
}

const DoseRow& named(const std::vector<DoseRow>& rows, const std::string& name) {
  return find_named(rows, name);
}
const Quantity& named(const std::vector<Quantity>& rows, const std::string& name) {
  return find_named(rows, name);
}

testing::AssertionResult energy_is(const DoseRow& row, double expected_eV, double allowance) {
  const bool close =
      std::abs(row.energy_eV_per_photon - expected_eV) <= 4 * std_error(row) + allowance * expected_eV;
  return (close ? testing::AssertionSuccess() : testing::AssertionFailure())
         << row.name << " has " << row.energy_eV_per_photon << " +- " << std_error(row) << " eV, for "
         << expected_eV;
}

testing::AssertionResult agree(const std::vector<DoseRow>& a, const std::vector<DoseRow>& b) {
  double compared = 0;
  double squares = 0;
  double worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i].rel_std_error.value_or(1) > 0.1 || b.at(i).rel_std_error.value_or(1) > 0.1) continue;
    const double z = (a[i].energy_eV_per_photon - b[i].energy_eV_per_photon) /
                     std::hypot(std_error(a[i]), std_error(b[i]));
    if (std::abs(z) > 4.5)
      return testing::AssertionFailure() << a[i].name << " differs by " << z << " standard errors";
    worst = std::max(worst, std::abs(z));
    squares += z * z;
    ++compared;
  }
  if (compared == 0) return testing::AssertionFailure() << "no row is precise enough to compare";
  const std::string figures = fmt::format("{} rows differ by {:.2f} standard errors rms, {:.2f} at most",
                                          compared, std::sqrt(squares / compared), worst);
  fmt::print("{}\n", figures);
  return (squares < compared + 5 * std::sqrt(2 * compared) + 5 ? testing::AssertionSuccess()
                                                               : testing::AssertionFailure())
         << figures;
}

void OnEachBackend::SetUp() {
  if (GetParam() == Backend::kGpu) {
    SKIP_WITHOUT_GPU();
  }
}

std::string OnEachBackend::histories(double on_cpu, double on_gpu) {
  return fmt::format("run.histories={:.0f}", GetParam() == Backend::kCpu ? on_cpu : on_gpu);
}

}  // namespace kerma::test
