// Defines the flags of a dose, which say how it was found and how far it can be trusted. docs/results.md
// lists them.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>

namespace kerma {

// The flags are written in this order.
enum class DoseFlag : std::uint8_t {
  kAbsent,        // The organ has no mass.
  kUnscored,      // No photon has scored in the organ.
  kWeak,          // The error is so large that its estimate is itself unreliable.
  kTruncated,     // The phantom's array cuts the organ off.
  kWall,          // The organ is hollow, and its contents are left out.
  kWithContents,  // The organ is hollow, and its contents are counted.
  kResponse,      // The dose is the fluence in bone times a response function.
  kSpongiosa,     // The dose is the mean dose of the spongiosa.
  kAirKerma,      // The organ stands for a dosimeter, and its dose is the kerma of air.
  kHull,          // The body is only the convex hull of its labels.
  kExtended,      // Part or all of the organ lies in the body that was added beyond a CT's images.
  kEstimated,     // The CT's labels lack the organ, so it was placed from another body.
  kContrast,      // The organ holds iodine, and its dose includes the energy that the iodine absorbs.
  kKerma,         // The source passes 1 MeV, so the value is a collision kerma that may differ from the dose.
  kCount
};

// Returns the name under which the flag is written in files.
const char* name_of(DoseFlag flag);

class DoseFlags {
 public:
  // Reads flags in the form that text() writes. Throws InputError for an unknown name.
  static DoseFlags parse(const std::string& text);

  void add(DoseFlag flag) { flags_.set(static_cast<std::size_t>(flag)); }
  bool has(DoseFlag flag) const { return flags_.test(static_cast<std::size_t>(flag)); }
  // Returns the names of the flags, with blanks between them.
  std::string text() const;

  bool operator==(const DoseFlags&) const = default;

 private:
  std::bitset<static_cast<std::size_t>(DoseFlag::kCount)> flags_;
};

}  // namespace kerma
