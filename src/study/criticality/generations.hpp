// What the generations have given so far, and the result that follows from it.
#pragma once

#include "result/result.hpp"
#include "study/criticality/problem.hpp"

namespace kerma::criticality {

// The mean of a series whose neighbours are correlated. Its variance sums the covariances at successive pairs
// of lags while they are positive (Geyer, Stat. Sci. 7, 473, 1992), and is never below that of independent
// terms.
Estimate correlated_mean(const std::vector<double>& series);

class Generations {
 public:
  explicit Generations(const Problem& problem);

  std::uint32_t count() const { return static_cast<std::uint32_t>(series_.size() / kColumns); }
  // From the tally of all generations up to this one.
  void add(const Tally& cumulative);
  void add_to(Result& result) const;

  // For a checkpoint. Restoring takes them off the end again.
  void append_words(std::vector<std::uint64_t>& words) const;
  void restore(std::vector<std::uint64_t>& words, std::size_t generations);

 private:
  static constexpr std::size_t kColumns = 4;  // The totals, and the entropy.
  static constexpr std::size_t kMostBlocks = 16;

  std::vector<double> column(std::size_t number, std::size_t first) const;
  void add_flux(Result& result) const;

  const Protocol& protocol_;
  std::size_t bins_, blocks_;
  std::vector<std::uint64_t> sums_;  // By bin of the tally, modulo 2^64.
  std::vector<double> series_;       // By generation and column.
  std::vector<double> collisions_;   // By block of active generations, and bin.
};

}  // namespace kerma::criticality
