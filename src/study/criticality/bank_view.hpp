// The fission bank as a kernel sees it, on a CPU or a GPU.
#pragma once

#include <cstdint>

#include "core/math.hpp"

namespace kerma::criticality {

// Packs and unpacks an entry of the fission bank, which is the list of the fission sites from which the next
// generation starts. The bank has one 64-bit word for each neutron, in the order of the histories. The upper
// bits hold the number of fission neutrons that it produced, in units of 1 / kQuantaPerYield. The lower
// kPlaceBits bits hold the x coordinate of its fission site, as a fraction of the width of the whole row of
// slabs.
struct Site {
  static constexpr int kPlaceBits = 30;
  static constexpr float kPlaces = 0x1p30F;
  static constexpr float kQuantaPerYield = 4096;

  KERMA_HD static std::uint64_t word(std::uint32_t quanta, float fraction) {
    return std::uint64_t{quanta} << kPlaceBits |
           static_cast<std::uint32_t>(math::clamp(fraction, 0, 1 - 0x1p-24F) * kPlaces);
  }
  KERMA_HD static std::uint64_t quanta(std::uint64_t word) { return word >> kPlaceBits; }
  KERMA_HD static float fraction(std::uint64_t word) {
    return static_cast<float>(word & ((1U << kPlaceBits) - 1)) / kPlaces;
  }
};

struct BankView {
  std::uint64_t* sites = nullptr;  // The generation that is under way fills these.
  float* source = nullptr;         // These are the x coordinates at which its histories start.
  std::uint32_t slots = 0, histories = 0;
  float width_cm = 0;
};

// Draws the next generation's source from the bank by systematic resampling. The sites' yields are laid end
// to end, and a comb with one evenly spaced tooth for each history is laid over them. A site starts one
// history for each tooth that falls on it.
//
// Threads take runs of consecutive sites. The yields are integers, so the outcome does not depend on how the
// sites are cut into runs.
struct Comb {
  BankView bank;
  std::uint32_t run_length = 0;
  double offset = 0;  // This shifts the comb by a fraction of the gap between two teeth.

  KERMA_HD std::uint32_t runs() const { return (bank.slots + run_length - 1) / run_length; }

  KERMA_HD std::uint64_t yield_of(std::uint32_t run) const {
    std::uint64_t sum = 0;
    for (std::uint32_t i = run * run_length; i < end_of(run); ++i) sum += Site::quanta(bank.sites[i]);
    return sum;
  }

  // Starts the histories of a run's sites, and empties them. `before` is the yield of the runs before it, and
  // `total` that of all, which must not be zero.
  KERMA_HD void draw(std::uint32_t run, std::uint64_t before, std::uint64_t total) const {
    const double teeth_per_quantum = bank.histories / static_cast<double>(total);
    std::uint32_t next = teeth_within(before, teeth_per_quantum);
    for (std::uint32_t i = run * run_length; i < end_of(run); ++i) {
      const std::uint64_t site = bank.sites[i];
      bank.sites[i] = 0;
      before += Site::quanta(site);
      for (const std::uint32_t end = teeth_within(before, teeth_per_quantum);
           next < end && next < bank.histories; ++next)
        bank.source[next] = bank.width_cm * Site::fraction(site);
    }
  }

 private:
  KERMA_HD std::uint32_t end_of(std::uint32_t run) const {
    return run + 1 < runs() ? (run + 1) * run_length : bank.slots;
  }

  // A GPU must not fuse the product with the sum, or its ranks would draw other sites than a CPU's.
  KERMA_HD std::uint32_t teeth_within(std::uint64_t quanta, double teeth_per_quantum) const {
#ifdef __CUDA_ARCH__
    return static_cast<std::uint32_t>(__dmul_rn(static_cast<double>(quanta), teeth_per_quantum) + offset);
#else
    return static_cast<std::uint32_t>(static_cast<double>(quanta) * teeth_per_quantum + offset);
#endif
  }
};

}  // namespace kerma::criticality
