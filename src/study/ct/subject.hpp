// Defines the subject of a photon run, which is all of a protocol except the source: what is irradiated, and
// how its doses are scored. The CT and projection studies share it.
#pragma once

#include <optional>

#include "dose/dose_map.hpp"
#include "dose/effective_dose.hpp"
#include "phantom/arms.hpp"
#include "phantom/landmarks.hpp"
#include "phantom/phantom_cache.hpp"
#include "phantom/table_top.hpp"
#include "phantom/thickness.hpp"
#include "scanner/spectrum.hpp"
#include "study/common/run_keys.hpp"
#include "transport/photon_transport.hpp"
#include "transport/world.hpp"

namespace kerma::ct {

// The precision at which a run may stop before its last history.
struct Precision {
  double rel_error = 0;
  // These index the target organs that must reach the precision. If there are none, it applies to every organ
  // that gets at least a tenth of the highest dose.
  std::vector<std::size_t> organs;
};

// Reads the precision from a protocol's `run`, if it asks for one. The organs are chosen among these names.
std::optional<Precision> read_precision(Node run, const Node::Names& organs);

// With kAuto, variance reduction is used if a precision is asked of an organ that lies beyond the beam.
enum class VarianceReduction : std::uint8_t { kOff, kOn, kAuto };

// Returns whether the value of `tally.dose_map` asks for a map of either kind.
bool asks_for_map(Node dose_map);

struct RunSettings : RunKeys {
  std::optional<Precision> precision = {};
  Estimator estimator = Estimator::kExpected;
  PhysicsOptions physics = {};
  VarianceReduction variance_reduction = VarianceReduction::kOff;
};

struct TallySettings {
  bool by_rotation = false;
  bool dose_map = false;
  std::vector<LabelIndex> dosimeters;  // These labels score air kerma. They are in rising order.
  MapSettings map = {};
};

struct DoseSettings {
  bool absolute = true;  // Whether to give doses in mGy, where the scan allows it.
  TissueWeights weights = TissueWeights::kIcrp103;
};

struct Subject {
  PhantomData phantom;
  // This digest tells any two phantoms apart, even if they differ only in their tables.
  std::string phantom_digest;
  Material surroundings;
  RunSettings run;
  TallySettings tally;
  DoseSettings dose;
  Targets targets;
  Arms arms = Arms::kAsGiven;
  bool is_only_kerma = false;  // Whether electrons travel so far that kerma cannot stand for dose.

  // Sets `is_only_kerma`, and notes where the doses then differ, if this spectrum passes 1 MeV.
  void allow_for_energies(const Spectrum& spectrum);
};

// Reads a subject in two steps, the constructor and finish(), between which the study reads its source. The
// phantom is loaded when it is first asked for, so that other input errors are reported sooner.
class SubjectReader {
 public:
  // `own_tally_keys` are further keys that the protocol's `tally` may have, and that the study reads itself.
  // `given` is a phantom that the caller has already loaded, or null.
  SubjectReader(Node file, Node::Names own_tally_keys, InputFiles& inputs,
                const std::shared_ptr<const LoadedPhantom>& given);

  const PhantomData& phantom();
  // Lays the phantom on a table with kerma::add_table_top(), and returns the table's box. An error is
  // reported at `cause`.
  Bounds add_table_top(const TableTop& table, double down, Node cause);
  // Returns where a named range lies in the phantom, with the protocol's own `ranges` taken into account.
  LandmarkRange landmark_range(Node name);
  // Returns the thickness of the phantom as it is now, from the cache if it is there.
  std::shared_ptr<const Thickness> thickness();
  // Returns measure(phantom()), from the cache if it is there. `kind` and `key` say what is measured.
  template <class Measure>
  auto measured(const std::string& kind, const std::string& key, Measure measure) {
    struct Entry {
      std::invoke_result_t<Measure, const PhantomData&> value;
      static std::size_t bytes() { return std::size_t{1} << 14; }
    };
    const PhantomData& body = phantom();
    return inputs_.cache()
        .get<Entry>(kind, phantom_digest_ + key, [&] { return Entry{measure(body)}; })
        ->value;
  }
  const Material& surroundings() const { return surroundings_; }
  // Reads the keys that depend on the phantom or on the number of rotations, and returns the subject.
  Subject finish(std::uint32_t rotations);

 private:
  Node file_;
  InputFiles& inputs_;
  std::shared_ptr<const LoadedPhantom> given_;
  RunSettings run_;
  DoseSettings dose_;
  Material surroundings_;
  std::optional<PhantomData> phantom_;
  std::string phantom_digest_;
  Arms arms_ = Arms::kAsGiven;
};

// Returns the materials of the phantom and its surroundings, and the medium (a material at a density) that
// fills each label. `focus` holds the organs that variance reduction favours, and is empty if variance
// reduction is off.
Contents contents_of(const Subject& subject, std::optional<Focus> focus);

}  // namespace kerma::ct
