#include "transport/splitting.hpp"

#include <algorithm>
#include <cmath>

#include "transport/coarse_body.hpp"

namespace kerma {
namespace {

// Importances are tabulated on a coarse grid, of at most this many blocks of voxels.
constexpr std::uint64_t kMostBlocks = 1U << 14;

// Says how a photon's expected score, relative to that of a photon from the source, becomes its importance.
struct Window {
  float scale;        // This is the importance at a relative score of 1.
  float power;        // The importance goes as this power of the relative score.
  float least, most;  // The importance is held between these.
  // An organ's score is divided by this power of its mean. A power over 1 favours the organs that get the
  // least energy, which are those that a run to a precision waits for.
  float organ_power;
};

// These windows were chosen by the efficiency of the benchmark and of a chest scan, and by that for the
// ovaries, the uterus and the bladder in a chest scan. The efficiency changes little around these values.
constexpr Window kNear = {1, 0.8F, 1, 64, 1.15F};
constexpr Window kDistant = {0.3F, 1, 0.2F, 1024, 1.25F};
// For distant organs, a photon from the source is followed with this chance times its relative score.
constexpr float kSourceScale = 0.5F;
constexpr float kOutsideFactor = 20;
constexpr float kChecksPerMm = 1.F / 25;

float power_of(float base, float power) { return math::exp(power * math::log(math::max(base, 1e-30F))); }

EnergyNodes nodes_for(const std::vector<Emission>& emissions) {
  constexpr float kHighestShare = 0.8F, kLowestShare = 0.25F, kMostLowestKeV = 30;
  const float top_keV = std::ranges::max(emissions, {}, &Emission::energy_keV).energy_keV;
  return EnergyNodes::between(math::min(kLowestShare * top_keV, kMostLowestKeV), kHighestShare * top_keV);
}

ByNode<Moments> uncollided_fluence(const CoarseBody& body, const std::vector<Emission>& emissions) {
  ByNode<Moments> fluence;
  for (std::vector<Moments>& of_node : fluence) of_node.resize(body.matter().blocks());
  for (const Emission& photon : emissions) {
    const std::uint32_t node = body.matter().nodes.nearest(photon.energy_keV);
    const Moments harmonics = harmonics_of(photon.direction);
    body.trace(photon.position_mm, photon.direction, node, [&](std::uint32_t block, float track_mm) {
      Moments& sum = fluence.at(node)[block];
      for (std::size_t m = 0; m < sum.size(); ++m) sum[m] += photon.weight * track_mm * harmonics[m];
    });
  }
  return fluence;
}

// Returns the weight of each label's absorbed energy in the score whose adjoint gives the importances. The
// highest weight is 1, unless no photon can reach any organ.
std::vector<double> label_weights(const CoarseBody& body, const Focus& focus, float organ_power,
                                  const std::vector<Emission>& emissions) {
  const ByNode<Moments> uncollided = uncollided_fluence(body, emissions);
  const std::vector<double> direct = body.energy_by_label(uncollided),
                            scattered = body.energy_by_label(scattered_fluence(body.matter(), uncollided));
  std::vector<double> weights(direct.size());
  for (const std::vector<LabelIndex>& organ : focus.organs) {
    double energy = 0;
    for (const LabelIndex label : organ) energy += direct[row(label)] + scattered[row(label)];
    if (!(energy > 0)) continue;
    for (const LabelIndex label : organ)
      weights[row(label)] += 1 / power_of(static_cast<float>(energy), organ_power);
  }
  if (const double highest = std::ranges::max(weights); highest > 0) {
    for (double& weight : weights) weight /= highest;
  }
  return weights;
}

// Returns the expected score of a photon from the source, for each unit of its weight.
double expected_score(const CoarseBody& body, const Adjoint& adjoint, const Emission& photon) {
  const std::uint32_t node = body.matter().nodes.nearest(photon.energy_keV);
  const Moments harmonics = harmonics_of(-1.F * photon.direction);
  double score = 0;
  body.trace(photon.position_mm, photon.direction, node, [&](std::uint32_t block, float track_mm) {
    score += track_mm * value_along(adjoint.gathered.at(node)[block], harmonics);
  });
  return score;
}

}  // namespace

Splitting::Splitting(const Geometry& grid, const Contents& contents, const CrossSectionView& sections,
                     const std::vector<Emission>& emissions) {
  KERMA_ASSERT(contents.focus.has_value() && !emissions.empty());
  const bool is_distant = contents.focus->is_distant;
  const Window window = is_distant ? kDistant : kNear;
  view_.blocks = Blocks::of(grid.frame(), kMostBlocks);
  view_.nodes = nodes_for(emissions);
  const CoarseBody body(grid, contents, sections, view_.blocks, view_.nodes);
  const Adjoint adjoint = adjoint_of(
      body.matter(), body.response_of(label_weights(body, *contents.focus, window.organ_power, emissions)));

  const GridView cells = grid.view();
  std::vector<double> squares(std::size_t{view_.blocks.shape.z} * EnergyNodes::kCount), counts = squares;
  double mean = 0;
  for (const Emission& photon : emissions) {
    const double score = photon.weight * expected_score(body, adjoint, photon);
    const std::uint32_t kind =
        view_.kind_of_source(cells, cells.from_mm(photon.position_mm), photon.direction, photon.energy_keV);
    mean += score / static_cast<double>(emissions.size());
    squares[kind] += score * score;
    ++counts[kind];
  }
  if (!(mean > 0)) return;
  const std::size_t per_node = adjoint.leaving.front().size();
  importances_.resize(EnergyNodes::kCount * per_node);
#pragma omp parallel for
  for (std::size_t i = 0; i < importances_.size(); ++i) {
    const auto relative =
        static_cast<float>(std::min(adjoint.leaving[i / per_node][i % per_node] / mean, 1e9));
    importances_[i] = SplittingView::code_of(
        math::clamp(window.scale * power_of(relative, window.power), window.least, window.most));
  }
  if (!is_distant) return;
  for (std::size_t kind = 0; kind < squares.size(); ++kind) {
    const double relative = counts[kind] > 0 ? std::sqrt(squares[kind] / counts[kind]) / mean : 1;
    of_source_.push_back(
        SplittingView::code_of(math::clamp(kSourceScale * static_cast<float>(relative), window.least, 1)));
  }
  view_.outside_factor = kOutsideFactor;
  view_.checks_per_mm = kChecksPerMm;
}

SplittingView Splitting::view() const {
  SplittingView view = view_;
  view.importances = Span(importances_);
  view.of_source = Span(of_source_);
  return view;
}

}  // namespace kerma
