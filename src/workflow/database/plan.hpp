// Reads a plan, which is the YAML file that lists the phantoms and beams that a database is to hold.
#pragma once

#include <optional>

#include "scanner/calibration.hpp"
#include "study/ct/protocol.hpp"
#include "workflow/database/database.hpp"
#include "workflow/database/settings.hpp"

namespace kerma::database {

class Plan {
 public:
  // Holds an entry that has no doses yet, and the protocol that will simulate them.
  struct Item {
    std::size_t patient = 0;  // This is an index into patients().
    Entry entry;
    Node protocol;
    // The scanner has this calibration for the CTDI phantom for which its console does not report.
    std::optional<Calibration> other_calibration = {};
    std::string field_geometry = {};
  };

  // Reads every phantom and checks every entry's protocol, so that a mistake is found before hours of
  // simulation.
  Plan(Node file, InputFiles& inputs);

  const Settings& settings() const { return settings_; }
  const std::vector<Patient>& patients() const { return patients_; }
  // A phantom whose file may be named after a person is given a name made from a digest. This maps the index
  // of each such phantom to the name of its file.
  const std::map<std::size_t, std::string>& file_names() const { return file_names_; }
  const std::vector<Item>& items() const { return items_; }

  // Returns the indices of the items, in groups that are simulated together. The items of a group have one
  // phantom, and beams of one geometry.
  std::vector<std::vector<std::size_t>> groups() const;

  // A database may hold a phantom under the name of its file, where this plan would name it by a digest. The
  // phantom then keeps the name that it has there, so that it is not added twice.
  void take_names_from(const Database& database);

  // Returns the indices of the items that the database lacks, or has with fewer histories. Throws InputError
  // if the database has other settings, or if it has an item from other inputs and `replace` is not set.
  std::vector<std::size_t> missing_from(const Database& database, bool replace) const;

 private:
  // Adds an item for every combination of scanner, voltage, bowtie, filter and collimation, for the latest
  // phantom.
  void add_items(Node file, Node base, bool has_skeleton, InputFiles& inputs);
  bool has_patient(const std::string& name) const;

  Settings settings_;
  std::vector<Patient> patients_;
  std::map<std::size_t, std::string> file_names_;
  std::vector<Item> items_;
};

}  // namespace kerma::database
