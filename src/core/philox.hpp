// Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (SC11, 2011).
#pragma once

#include <cstdint>

#include "core/math.hpp"

namespace kerma {

struct PhiloxWords {
  std::uint32_t a, b, c, d;
};

KERMA_HD PhiloxWords philox(PhiloxWords words, std::uint32_t first_key, std::uint32_t second_key) {
  constexpr std::uint32_t kFirstFactor = 0xD2511F53U, kSecondFactor = 0xCD9E8D57U;
  for (int round = 0; round < 10; ++round) {
    words = {math::mul_high(kSecondFactor, words.c) ^ words.b ^ first_key, kSecondFactor * words.c,
             math::mul_high(kFirstFactor, words.a) ^ words.d ^ second_key, kFirstFactor * words.a};
    first_key += 0x9E3779B9U;
    second_key += 0xBB67AE85U;
  }
  return words;
}

}  // namespace kerma
