// The elementary functions of transport. A GPU uses its hardware instructions for them. The host uses the
// series below rather than libm, whose last bit depends on the processor and the vector width.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/portable.hpp"
#include "core/units.hpp"

namespace kerma::math {

KERMA_HD std::uint32_t bits_of(float x) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(x);
#else
  std::uint32_t bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
#endif
}

KERMA_HD float float_of(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  float x = 0;
  std::memcpy(&x, &bits, sizeof x);
  return x;
#endif
}

KERMA_HD float min(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return a < b ? a : b;
#endif
}

KERMA_HD float max(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return a > b ? a : b;
#endif
}

KERMA_HD float clamp(float x, float low, float high) { return min(max(x, low), high); }
KERMA_HD float abs(float x) { return fabsf(x); }
KERMA_HD float sqrt(float x) { return sqrtf(x); }

// Returns the upper half of a 64-bit product. If `a` holds uniform bits, the result is uniform on [0, b).
KERMA_HD std::uint32_t mul_high(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return static_cast<std::uint32_t>((static_cast<std::uint64_t>(a) * b) >> 32);
#endif
}

// Returns one byte of a word. Byte 0 is the lowest.
KERMA_HD std::uint32_t byte_of(std::uint32_t word, std::uint32_t byte) {
#ifdef __CUDA_ARCH__
  std::uint32_t found = 0;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(found) : "r"(word), "r"(0x4440U | byte));
  return found;
#else
  return word >> 8 * byte & 0xFFU;
#endif
}

// Returns floor(x) for 0 <= x < 2^23, and at least 2^23 for any other x. One comparison of the result then
// checks both ends of a range.
KERMA_HD std::uint32_t floor_index(float x) {
#ifdef __CUDA_ARCH__
  // The bits of a subnormal number count its multiples of 2^-149. So multiplying x by 2^-149 and rounding
  // down leaves floor(x) in the bits, four times as fast as a conversion to an integer.
  float scaled = 0;
  asm("mul.rm.f32 %0, %1, 0f00000001;" : "=f"(scaled) : "f"(x));
  return __float_as_uint(scaled);
#else
  constexpr float kShift = 0x1p23F;
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(x >= 0 && x < kShift ? x : kShift));
#endif
}

// Returns the natural logarithm of a positive normal number. The host sums the series of ln m = 2 atanh((m -
// 1) / (m + 1)) for a mantissa m between sqrt(1/2) and sqrt(2).
KERMA_HD float log(float x) {
#ifdef __CUDA_ARCH__
  return __logf(x);
#else
  constexpr std::uint32_t kRootHalf = 0x3F3504F3U;
  const std::uint32_t shifted = bits_of(x) - kRootHalf;
  const auto exponent = static_cast<float>(static_cast<std::int32_t>(shifted) >> 23);
  const float mantissa = float_of((shifted & 0x007FFFFFU) + kRootHalf);
  const float s = (mantissa - 1) / (mantissa + 1);
  const float s2 = s * s;
  return exponent * 0.69314718F + s * (2 + s2 * (2.F / 3 + s2 * (2.F / 5 + s2 * (2.F / 7 + s2 * (2.F / 9)))));
#endif
}

// Returns e^x for x up to 87, and at most about 1e-38 for x below -87. The host multiplies a power of two by
// a Taylor series.
KERMA_HD float exp(float x) {
#ifdef __CUDA_ARCH__
  return __expf(x);
#else
  constexpr float kRound = 0x1.8p23F;
  x = max(x, -87);
  const float halvings = (x * 1.44269504F + kRound) - kRound;
  const float r = (x - halvings * 0.693359375F) + halvings * 2.12194440e-4F;
  const float series =
      1 + r * (1 + r * (1.F / 2 + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720))))));
  return series * float_of(static_cast<std::uint32_t>(127 + static_cast<std::int32_t>(halvings)) << 23);
#endif
}

struct SinCos {
  float sin, cos;
};

// Returns the sine and cosine of an angle in turns, which must be within a few turns of zero. The host sums
// Taylor series about the nearest quarter turn.
KERMA_HD SinCos sincos_turns(float turns) {
#ifdef __CUDA_ARCH__
  const float angle = static_cast<float>(2 * kPi) * turns;
  return {__sinf(angle), __cosf(angle)};
#else
  constexpr float kRound = 0x1.8p23F;
  const float shifted = 4 * turns + kRound;
  const std::uint32_t quarter = bits_of(shifted);
  const float x = static_cast<float>(kPi / 2) * (4 * turns - (shifted - kRound));
  const float x2 = x * x;
  const float s = x + x * x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880))));
  const float c = 1 + x2 * (-1.F / 2 + x2 * (1.F / 24 + x2 * (-1.F / 720 + x2 * (1.F / 40320))));
  const bool odd = (quarter & 1U) != 0;
  const float sine = odd ? c : s;
  const float cosine = odd ? s : c;
  return {(quarter & 2U) != 0 ? -sine : sine, ((quarter + 1) & 2U) != 0 ? -cosine : cosine};
#endif
}

// Returns the number of the lowest bit that is set in a word, which must not be zero.
KERMA_HD std::uint32_t lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return static_cast<std::uint32_t>(__ffs(static_cast<int>(word)) - 1);
#else
  return static_cast<std::uint32_t>(__builtin_ctz(word));
#endif
}

}  // namespace kerma::math
