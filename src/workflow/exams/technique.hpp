// Turns a placed event into the scanner and the keys of a scan, with the best estimate for whatever it lacks.
#pragma once

#include <map>
#include <mutex>

#include "io/input_files.hpp"
#include "workflow/exams/event_placement.hpp"

namespace kerma::exams {

struct Technique {
  std::string scanner;
  std::string
      scan;  // These are the keys of the protocol's `scan`, one on each line, without a table of currents.
  int ctdi_phantom_cm = 32;
  Assumed assumed = {};
  std::string fault = {};  // If this is not empty, the event cannot be simulated.
};

// Several threads may use one chooser.
class TechniqueChooser {
 public:
  // Says what a built-in scanner offers. An empty list means any value.
  struct Offer {
    std::string name;
    bool is_same = false;  // Whether it was made from the figures of the reported model.
    std::vector<double> kvp = {}, collimation_mm = {};
    bool has_tin = false, has_second_tube = false, is_calibrated = false;
  };

  explicit TechniqueChooser(const InputFiles& inputs) : inputs_(inputs.fresh()) {}

  Technique choose(const ReportedEvent& event, const EventFacts& facts, const EventPlace& place);

 private:
  Offer offer_for(const std::string& model);

  InputFiles inputs_;
  std::mutex mutex_;
  std::map<std::string, Offer> offers_;
};

}  // namespace kerma::exams
