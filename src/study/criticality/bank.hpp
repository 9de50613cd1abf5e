// Owns the fission bank and the source of a generation, in the memory of the processor that transports them.
#pragma once

#include <memory>
#include <vector>

#include "study/criticality/bank_view.hpp"

namespace kerma::criticality {

class FissionBank {
 public:
  virtual ~FissionBank() = default;

  virtual BankView view() = 0;
  // These copy the sites or the source to or from the host. The sites of a new bank are empty.
  virtual std::vector<std::uint64_t> sites() const = 0;
  virtual std::vector<float> source() const = 0;
  virtual void set_sites(const std::vector<std::uint64_t>& sites) = 0;
  virtual void set_source(const std::vector<float>& source) = 0;
  // Replaces the source as Comb describes, and empties the sites. Returns false if they have no yield.
  virtual bool comb(double offset) = 0;
};

// Returns a bank of the sizes that `shape` gives, for a CPU.
std::unique_ptr<FissionBank> make_cpu_bank(const BankView& shape);

}  // namespace kerma::criticality
