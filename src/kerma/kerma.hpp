// The whole public interface of kerma. docs/library.md shows how to use it.
#pragma once

#include "kerma/control.hpp"
#include "kerma/data.hpp"
#include "kerma/errors.hpp"
#include "kerma/memory_file.hpp"
#include "kerma/phantoms.hpp"
#include "kerma/protocol.hpp"
#include "kerma/ranks.hpp"
#include "kerma/result.hpp"
#include "kerma/runner.hpp"
#include "kerma/workflows.hpp"
