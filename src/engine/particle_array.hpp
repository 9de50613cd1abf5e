// Particles with each of their 32-bit words in an array of its own, which is the form that vector loads need.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "core/portable.hpp"

namespace kerma {

template <class Particle, std::uint32_t kCapacity>
class ParticleArray {
 public:
  std::uint32_t size() const { return size_; }

  // Once inlined, these two touch only the words that their caller uses or changes.
  KERMA_HD Particle load(std::size_t index) const { return load(index, std::make_index_sequence<kWords>{}); }
  KERMA_HD void store(std::size_t index, const Particle& particle) {
    store(index, particle, std::make_index_sequence<kWords>{});
  }

  KERMA_HD void push(const Particle& particle) { store(size_++, particle); }

  KERMA_HD void push_from(const ParticleArray& other, std::size_t index) { copy(size_++, other, index); }

  // The last takes its place.
  KERMA_HD void remove(std::size_t index) {
    if (index != --size_) copy(index, *this, size_);
  }

 private:
  static constexpr std::size_t kWords = sizeof(Particle) / sizeof(std::uint32_t);
  static constexpr std::size_t kPadding = 16;  // Keeps one particle's words out of each other's cache sets.
  static_assert(std::is_trivially_copyable_v<Particle> && sizeof(Particle) % sizeof(std::uint32_t) == 0);

  template <std::size_t... kWord>
  KERMA_HD Particle load(std::size_t index, std::index_sequence<kWord...> /*words*/) const {
    // Word by word: GCC builds a whole bit_cast on the stack.
    Particle particle;
    (std::memcpy(reinterpret_cast<char*>(&particle) + 4 * kWord, &words_[kWord][index], 4), ...);
    return particle;
  }

  template <std::size_t... kWord>
  KERMA_HD void store(std::size_t index, const Particle& particle, std::index_sequence<kWord...> /*words*/) {
    (std::memcpy(&words_[kWord][index], reinterpret_cast<const char*>(&particle) + 4 * kWord, 4), ...);
  }

  KERMA_HD void copy(std::size_t to, const ParticleArray& other, std::size_t from) {
#pragma GCC unroll 32
    for (std::size_t word = 0; word < kWords; ++word) words_[word][to] = other.words_[word][from];
  }

  alignas(64) std::array<std::array<std::uint32_t, kCapacity + kPadding>, kWords> words_;  // Not cleared.
  std::uint32_t size_ = 0;
};

}  // namespace kerma
