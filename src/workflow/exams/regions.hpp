// The table of the regions on which a scan can be placed, and of the names that stand for each.
#pragma once

#include "io/text_table.hpp"

namespace kerma::exams {

// Returns the words of a name in lower case. A word also ends before a capital that follows a small letter,
// and between a letter and a digit, as in ChestAbd3mm.
std::vector<std::string> words_of_name(std::string_view name);

struct Region {
  // A scan that differs from the region in length keeps this part of the region.
  enum class Anchor : std::uint8_t { kTop, kMiddle, kBottom };

  std::string name;
  // This names a landmark range, or several that are joined by +. It is empty for a region that no body can
  // show.
  std::string range;
  Anchor anchor = Anchor::kMiddle;
  bool arms_up = true;
  std::string longer = {};  // A scan that is too long for this region is tried on that one.
  // The bolus is tracked at this share of this landmark range's length below its top.
  std::string tracking_range = {};
  double tracking_share = 0.5;

  std::vector<std::string> parts = {};  // An exam of this region may scan these regions one by one.

  // Whether consoles report such a scan for the 16 cm phantom.
  bool is_of_head() const { return range == "head" || range == "sinuses" || range == "orbits"; }
};

class Regions {
 public:
  // `own` is the user's table, if there is one. Its rows come before the built-in ones.
  Regions(const std::optional<std::string>& own, InputFiles& inputs);

  const std::vector<Region>& all() const { return regions_; }
  // Each of these returns null if there is no such region.
  const Region* find(const std::string& name) const;
  const Region* named_by(std::string_view text) const;
  // Returns every region that the text names, of which the first is the one that it most likely means.
  std::vector<const Region*> all_named_by(std::string_view text) const;

 private:
  struct Name {
    std::string region;
    std::vector<std::string> words;  // These must follow one another in the text.
    std::vector<std::string> parts;  // If there are no words, all of these regions must be named.
  };

  void read_region(const TextTable& table, std::size_t line);
  void read_names(const TextTable& table);

  std::vector<Region> regions_;
  std::vector<Name> names_;
  // This is the order in which the names claim a text's words: table by table, and longer phrases first.
  std::vector<std::size_t> order_;
};

}  // namespace kerma::exams
