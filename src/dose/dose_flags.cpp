#include "dose/dose_flags.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "kerma/errors.hpp"

namespace kerma {
namespace {

constexpr std::array<const char*, static_cast<std::size_t>(DoseFlag::kCount)> kFlagNames = {
    "absent",    "unscored",  "weak", "truncated", "wall",      "with_contents", "response",
    "spongiosa", "air_kerma", "hull", "extended",  "estimated", "contrast",      "kerma"};

}  // namespace

const char* name_of(DoseFlag flag) { return kFlagNames.at(static_cast<std::size_t>(flag)); }

DoseFlags DoseFlags::parse(const std::string& text) {
  DoseFlags flags;
  for (const std::string_view word : words(text)) {
    const auto* found = std::ranges::find(kFlagNames, word);
    if (found == kFlagNames.end())
      throw InputError("the result has the flag " + quoted_text(word) + ", which needs a newer kerma");
    flags.add(static_cast<DoseFlag>(found - kFlagNames.begin()));
  }
  return flags;
}

std::string DoseFlags::text() const {
  std::string all;
  for (std::size_t i = 0; i < kFlagNames.size(); ++i) {
    if (flags_.test(i)) all.append(all.empty() ? "" : " ").append(kFlagNames.at(i));
  }
  return all;
}

}  // namespace kerma
