// Binds the workflows. Each member of a request is bound under the name of the command's option.
#include "python/binding.hpp"

namespace kerma::python {
namespace {

void bind_comparison(nb::module_& module) {
  using Request = ComparisonRequest;
  nb::enum_<SourceParticle>(module, "SourceParticle")
      .value("after_bowtie", SourceParticle::kAfterBowtie)
      .value("before_bowtie", SourceParticle::kBeforeBowtie);
  nb::enum_<Divisor>(module, "Divisor")
      .value("mass", Divisor::kMass)
      .value("voxel", Divisor::kVoxel)
      .value("one", Divisor::kOne);
  nb::class_<Request, Destination>(module, "ComparisonRequest")
      .def(nb::init<>())
      .def_rw("result", &Request::result)
      .def_rw("reference", &Request::reference)
      .def_rw("others", &Request::other_decks)
      .def_rw("tolerance", &Request::tolerance_percent)
      .def_rw("max_error", &Request::max_error_percent)
      .def_rw("relative_to", &Request::relative_to)
      .def_rw("labels", &Request::labels)
      .def_rw("image", &Request::image)
      .def_rw("reference_image", &Request::reference_image)
      .def_rw("view", &Request::view)
      .def_rw("source_particle", &Request::source_particle)
      .def_rw("transmission", &Request::transmission)
      .def_rw("multiplier", &Request::multiplier)
      .def_rw("tally", &Request::tallies)
      .def_rw("map", &Request::map)
      .def_rw("cell_offset", &Request::cell_offset)
      .def_rw("divided_by", &Request::divided_by)
      .def_rw("where", &Request::where)
      .def_rw("column", &Request::column)
      .def_rw("unit", &Request::unit)
      .def_rw("match", &Request::match);
  module.def("compare_result", compare_result, WithoutGil());
  module.def("average_effective_dose", average_effective_dose, WithoutGil());
}

void bind_many_runs(nb::module_& module) {
  nb::class_<SweepRequest>(module, "SweepRequest")
      .def(nb::init<>())
      .def_rw("sweep", &SweepRequest::file)
      .def_rw("out", &SweepRequest::out)
      .def_rw("cases", &SweepRequest::cases)
      .def_rw("task", &SweepRequest::share)
      .def_rw("tasks", &SweepRequest::shares)
      .def_rw("html", &SweepRequest::html);
  module.def("run_sweep", run_sweep, WithoutGil());
  nb::class_<ExamsRequest>(module, "ExamsRequest")
      .def(nb::init<>())
      .def_rw("inputs", &ExamsRequest::inputs)
      .def_rw("out", &ExamsRequest::out)
      .def_rw("histories", &ExamsRequest::histories)
      .def_rw("family", &ExamsRequest::family)
      .def_rw("regions", &ExamsRequest::regions)
      .def_rw("columns", &ExamsRequest::columns)
      .def_rw("key", &ExamsRequest::key)
      .def_rw("keep_ids", &ExamsRequest::keep_ids)
      .def_rw("protocols", &ExamsRequest::protocols)
      .def_rw("task", &ExamsRequest::share)
      .def_rw("tasks", &ExamsRequest::shares)
      .def_rw("force", &ExamsRequest::force);
  module.def("run_exams", run_exams, WithoutGil());
  nb::class_<DatabaseRequest, Destination>(module, "DatabaseRequest")
      .def(nb::init<>())
      .def_rw("file", &DatabaseRequest::file)
      .def_rw("histories", &DatabaseRequest::histories)
      .def_rw("centre_on", &DatabaseRequest::centre_on)
      .def_rw("exams", &DatabaseRequest::exams);
  module.def("build_database", build_database, WithoutGil());
  module.def("query_database", query_database, WithoutGil());
  module.def("export_database", export_database, WithoutGil());
}

void bind_scanners(nb::module_& module) {
  nb::class_<ScannerRequest, Destination>(module, "ScannerRequest")
      .def(nb::init<>())
      .def_rw("input", &ScannerRequest::input)
      .def_rw("kvp", &ScannerRequest::kvp)
      .def_rw("bowtie", &ScannerRequest::bowtie)
      .def_rw("filter", &ScannerRequest::filter)
      .def_rw("collimation", &ScannerRequest::collimation_mm)
      .def_rw("phantom_cm", &ScannerRequest::phantom_cm)
      .def_rw("length", &ScannerRequest::length_mm)
      .def_rw("histories", &ScannerRequest::histories)
      .def_rw("seed", &ScannerRequest::seed);
  module.def("scanner_spectrum", scanner_spectrum, WithoutGil());
  module.def("scanner_ctdi", scanner_ctdi, WithoutGil());
  module.def("scanner_fit", scanner_fit, WithoutGil());
}

void bind_phantoms(nb::module_& module) {
  using namespace nb::literals;
  module.def("voxels_of", voxels_of, WithoutGil());
  module.def("save_phantom", save_phantom, WithoutGil());
  module.def(
      "edit_phantom",
      [](Runner& runner, const Phantom& phantom, const MemoryFile& labels, const MemoryFile& table,
         const std::optional<MemoryFile>& densities) {
        return edit_phantom(runner, phantom, {labels, table, densities});
      },
      "runner"_a, "phantom"_a, "labels"_a, "table"_a, "densities"_a.none(), WithoutGil());
}

}  // namespace

void bind_workflows(nb::module_& module) {
  nb::class_<MadeFile>(module, "MadeFile")
      .def_ro("path", &MadeFile::path)
      .def_ro("contents", &MadeFile::contents);
  nb::class_<Outcome>(module, "Outcome")
      .def_ro("text", &Outcome::text)
      .def_ro("is_success", &Outcome::is_success)
      .def_ro("files", &Outcome::files);
  nb::class_<Destination>(module, "Destination")
      .def(nb::init<>())
      .def_rw("out", &Destination::out)
      .def_rw("force", &Destination::force)
      .def_rw("in_memory", &Destination::in_memory);
  module.def("check_protocol", check_protocol, WithoutGil());
  bind_comparison(module);
  bind_many_runs(module);
  bind_scanners(module);
  bind_phantoms(module);
}

}  // namespace kerma::python
