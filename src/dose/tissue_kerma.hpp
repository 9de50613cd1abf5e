// Finds the dose that the tissue of a contrast-enhanced label would get without its iodine, in the same
// fluence.
//
// Transport scores the kerma of the mixture. The tissue's kerma is that times the ratio of their mass
// energy-absorption coefficients, averaged over the spectrum within the body. docs/contrast.md gives the
// error that comes from modelling that spectrum.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "phantom/phantom.hpp"
#include "physics/physics_view.hpp"
#include "result/batch_tally.hpp"
#include "scanner/spectrum.hpp"

namespace kerma {

// TissueShares holds, for each label, the dose of its tissue over the dose that is scored. It is empty if no
// label has iodine.
using TissueShares = std::vector<double>;

class TissueKerma {
 public:
  TissueKerma() = default;
  // `dosimeters` are the labels that score air kerma, in sorted order. Their scores need no correction.
  TissueKerma(const PhantomData& phantom, const std::vector<LabelIndex>& dosimeters, PhysicsOptions physics);

  bool has_iodine() const { return !enhanced_.empty(); }
  // Returns the shares for a body on which this spectrum falls.
  TissueShares shares(const Spectrum& incident) const;

 private:
  struct Enhanced {
    std::size_t label;
    // These are the masses, in g/cm2, that lie along the label's mean chord: of each element, and of the part
    // of the iodine that is contrast agent.
    std::map<int, double> elements_g_cm2;
    double agent_g_cm2;
  };

  std::size_t labels_ = 0;
  std::vector<Enhanced> enhanced_;
  // For each element, this holds the mass energy-absorption coefficient at each whole keV.
  std::map<int, std::vector<double>> absorption_;
};

// Returns the terms whose sum is `weight` times the energy that the tissue in these tally bins absorbs.
std::vector<WeightedBins> tissue_terms(const std::vector<std::uint32_t>& bins, const TissueShares& shares,
                                       double weight = 1);

// Returns the shares that go with mixed(tallies, weights), where each tally has its own shares.
TissueShares mixed_tissue_shares(const std::vector<BatchTally>& tallies, const std::vector<double>& weights,
                                 const std::vector<TissueShares>& shares);

}  // namespace kerma
