// A CT protocol, read and checked.
#pragma once

#include <variant>

#include "scanner/parallel_beam.hpp"
#include "study/ct/scan.hpp"
#include "study/ct/subject.hpp"

namespace kerma::ct {

struct Protocol : Subject, Origin {
  std::variant<Scan, ParallelBeam> source;

  const Scan* scan() const { return std::get_if<Scan>(&source); }
};

Protocol read_protocol(const Node& file, InputFiles& all_inputs, PhantomCache* cache = nullptr);

}  // namespace kerma::ct
