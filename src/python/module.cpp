// Defines the module kerma._core, with its exceptions and the runner.
#include "python/binding.hpp"

namespace kerma::python {

void bind_runner(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Message>(module, "Message")
      .def_prop_ro("is_warning",
                   [](const Message& message) { return message.kind == Message::Kind::kWarning; })
      .def_ro("text", &Message::text)
      .def_ro("steps_done", &Message::steps_done)
      .def_ro("steps", &Message::steps);
  nb::class_<Progress>(module, "Progress", "How far the transport of one run has come.")
      .def_ro("done", &Progress::done, "The histories that are done.")
      .def_ro("total", &Progress::total, "All the histories; an estimate for a run to a precision.")
      .def_ro("seconds", &Progress::seconds, "The time spent on transport so far.")
      .def("__repr__", [](const Progress& now) {
        return nb::str("<kerma.Progress: {} of {} histories in {:.3g} s>")
            .format(now.done, now.total, now.seconds);
      });
  nb::class_<Control>(module, "Control")
      .def(nb::init<>())
      .def("report_to",
           [](Control& control, std::function<void(const Progress&)> report) {
             control.progress = std::move(report);
           })
      .def("request_stop", [](Control& control) { control.stop.request_stop(); });
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::kAuto)
      .value("gpu", Backend::kGpu)
      .value("cpu", Backend::kCpu);
  nb::class_<RunnerOptions>(module, "RunnerOptions")
      .def(nb::init<>())
      .def_rw("backend", &RunnerOptions::backend)
      .def_rw("threads", &RunnerOptions::threads)
      .def_rw("data_folder", &RunnerOptions::data_folder)
      .def_rw("host_cache_bytes", &RunnerOptions::host_cache_bytes)
      .def_rw("device_cache_bytes", &RunnerOptions::device_cache_bytes)
      .def(
          "share_among",
          [](RunnerOptions& options, int communicator) {
            options.ranks = Ranks::of_mpi_communicator(communicator);
          },
          WithoutGil())
      .def_prop_ro("is_root", [](const RunnerOptions& options) { return options.ranks.is_root(); });
  nb::class_<Runner>(module, "Runner")
      .def(
          "__init__",
          [](Runner* runner, RunnerOptions options, Log log) {
            options.log = std::move(log);
            new (runner) Runner(std::move(options));
          },
          "options"_a, "log"_a)
      .def("offer", &Runner::offer)
      .def("load_phantom", nb::overload_cast<const Protocol&>(&Runner::load_phantom), WithoutGil())
      .def("run", &Runner::run, WithoutGil())
      .def(
          "run_into",
          [](Runner& runner, const Protocol& protocol, const std::filesystem::path& folder, bool force,
             bool resume, const Control& control) {
            return runner.run_into(protocol, {folder, force, resume}, control);
          },
          WithoutGil())
      .def("uses_gpu", &Runner::uses_gpu, WithoutGil());
  module.def("version", version);
  module.def("build_description", build_description);
  module.def("default_data_folder", default_data_folder);
}

}  // namespace kerma::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_core, module) {
  namespace nb = nanobind;
  // The default runner lives as long as the interpreter does, which nanobind would report as a leak.
  nb::set_leak_warnings(false);
  const auto describe = [](nb::handle error, const char* text) { error.attr("__doc__") = text; };
  describe(nb::exception<kerma::InputError>(module, "InputError", PyExc_ValueError),
           "The input cannot be used. The message is the one that the command prints.");
  describe(nb::exception<kerma::RunError>(module, "RunError", PyExc_RuntimeError),
           "The work could not be finished, for instance because the disk is full.");
  describe(nb::exception<kerma::Stopped>(module, "Stopped", PyExc_RuntimeError),
           "Another MPI rank has stopped the work.");
  describe(nb::exception<kerma::RankError>(module, "RankError", PyExc_RuntimeError),
           "This MPI rank has failed without the others' knowledge, so the job must be aborted.");
  kerma::python::bind_inputs(module);
  kerma::python::bind_results(module);
  kerma::python::bind_runner(module);
  kerma::python::bind_workflows(module);
}
