// The parts of the extension module kerma._core, which gives Python the public headers nearly as they are.
// The package in src/python/kerma builds the interface that users see on it.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "kerma/kerma.hpp"

namespace kerma::python {

namespace nb = nanobind;

// A function that is bound with this guard lets other Python threads run while it works.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void bind_inputs(nb::module_& module);
void bind_results(nb::module_& module);
void bind_runner(nb::module_& module);
void bind_workflows(nb::module_& module);

}  // namespace kerma::python
