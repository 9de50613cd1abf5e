// Defines a CT protocol as values, and reads one from YAML.
#pragma once

#include <variant>

#include "scanner/ideal_beam.hpp"
#include "study/ct/series.hpp"
#include "study/ct/subject.hpp"

namespace kerma::ct {

struct Protocol : Subject, Origin {
  std::variant<Scan, IdealBeam, Series> source;
  // Photons are followed throughout this box, which must contain the source. By default the source's own
  // bounds are used.
  std::optional<Bounds> room = {};
  // If the dose map is wanted as DICOM RT Dose, this is the folder or archive that holds the CT.
  std::optional<InputFile> rt_dose_series = {};

  // Returns the protocol's one scan, or null for a parallel beam or a series.
  const Scan* scan() const { return std::get_if<Scan>(&source); }
  // Returns all its scans, of which a parallel beam has none.
  std::span<const Scan> scans() const;
  bool is_series() const { return std::holds_alternative<Series>(source); }
  // Returns whether the run has several parts, each of which is one tube in one scan.
  bool has_parts() const { return is_series() || (scan() != nullptr && scan()->second); }
};

// Returns a copy of the protocol that has only this scan.
Protocol with_scan(const Protocol& protocol, Scan scan);

// Reads and checks a protocol, and records the files that it reads in `all_inputs`. `given` is a phantom that
// the caller has already loaded, or null.
Protocol read_protocol(Node file, InputFiles& all_inputs,
                       const std::shared_ptr<const LoadedPhantom>& given = nullptr);

}  // namespace kerma::ct
