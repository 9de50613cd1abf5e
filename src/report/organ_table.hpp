#pragma once

#include <string>
#include <vector>

#include "result/result.hpp"

namespace kerma {

// The organs that have a dose, the highest first.
std::vector<DoseRow> highest_doses(const Result& result, std::size_t most);

// The organs with the highest doses, as aligned text.
std::string organ_table(const Result& result);

struct Headline {
  std::string name, value;
};

// The summary's chief rows, such as CTDIvol and effective dose.
std::vector<Headline> headlines(const Result& result);

// The same as aligned text, and then the result's notes.
std::string headline_text(const Result& result);

}  // namespace kerma
