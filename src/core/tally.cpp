#include "core/tally.hpp"

#include "core/error.hpp"
#include "core/huge_pages.hpp"

namespace kerma {
namespace {

constexpr std::size_t kDigits = 4;
constexpr std::size_t kDigitBits = 32;

void add_checked(Uint128& sum, Uint128 term) {
  if (__builtin_add_overflow(sum, term, &sum)) throw RunError("a tally overflowed 128 bits");
}

}  // namespace

Tally::Tally(TallyShape shape) : shape_(shape), sums_(huge_page_vector<Uint128>(shape.size())) {}

Tally::Tally(TallyShape shape, std::vector<Uint128> sums) : shape_(shape), sums_(std::move(sums)) {
  KERMA_ASSERT(sums_.size() == shape.size());
}

void Tally::add(const RoundTally& round, std::size_t first_cell) {
  KERMA_ASSERT(first_cell + round.size() <= sums_.size());
  for (std::size_t i = 0; i < round.size(); ++i) {
    if ((round[i] & kOverflowBit) != 0) {
      throw RunError("bin " + std::to_string(i / shape_.batches) +
                     " of the tally overflowed: a score was too large for fixed point or was not a number, "
                     "or the scores of one round added up to more than 63 bits");
    }
    add_checked(sums_[first_cell + i], round[i]);
  }
}

Tally Tally::part(std::uint32_t first_bin, std::uint32_t bins) const {
  KERMA_ASSERT(first_bin + bins <= shape_.bins);
  const TallyShape before = {first_bin, shape_.batches}, part = {bins, shape_.batches};
  const auto first = sums_.begin() + before.size();
  return {part, {first, first + part.size()}};
}

void Tally::append(const Tally& more) {
  KERMA_ASSERT(more.shape_.batches == shape_.batches);
  shape_.bins += more.shape_.bins;
  sums_.insert(sums_.end(), more.sums_.begin(), more.sums_.end());
}

std::vector<std::uint64_t> Tally::digits() const {
  std::vector<std::uint64_t> digits(sums_.size() * kDigits);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    digits[i] = static_cast<std::uint32_t>(sums_[i / kDigits] >> (kDigitBits * (i % kDigits)));
  }
  return digits;
}

Tally Tally::from_digits(TallyShape shape, const std::vector<std::uint64_t>& digits) {
  KERMA_ASSERT(digits.size() == shape.size() * kDigits);
  Tally tally(shape);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const std::size_t shift = kDigitBits * (i % kDigits);
    const Uint128 term = Uint128{digits[i]} << shift;
    if (term >> shift != digits[i]) throw RunError("a tally overflowed 128 bits");
    add_checked(tally.sums_[i / kDigits], term);
  }
  return tally;
}

}  // namespace kerma
