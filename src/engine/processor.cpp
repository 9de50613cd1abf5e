#include "engine/processor.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <fstream>

namespace kerma {
namespace {

std::string model_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "";
}

}  // namespace

Vectors widest_vectors() {
#ifdef __x86_64__
  const char* const given = std::getenv("KERMA_VECTORS");
  const std::string_view limit = given != nullptr ? given : "";
  if (limit == "baseline" || !__builtin_cpu_supports("avx2")) return Vectors::kBaseline;
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return has_avx512 && limit != "avx2" ? Vectors::kAvx512 : Vectors::kAvx2;
#else
  return Vectors::kBaseline;
#endif
}

std::string describe_cpu(int threads) {
  constexpr std::array kVectors = {"", " with AVX2", " with AVX-512"};
  static const std::string model = model_name();
  return fmt::format("CPU, {} thread{}{}{}{}", threads, threads == 1 ? "" : "s", model.empty() ? "" : " of ",
                     model, kVectors.at(static_cast<std::size_t>(widest_vectors())));
}

}  // namespace kerma
