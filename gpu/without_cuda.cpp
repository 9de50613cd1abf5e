// Takes the place of the CUDA files in a build without them.
#include "core/error.hpp"
#include "run/gpu.hpp"
#include "study/criticality/bank.hpp"

namespace kerma::gpu {

Availability probe() { return {0, "this build has no CUDA"}; }

void warm_up(int /*device*/) {}

std::string uuid_of(int /*device*/) { return ""; }

std::unique_ptr<Executor> make_executor(const ct::Job& /*job*/, int /*device*/, Cache& /*worlds*/) {
  throw RunError(probe().why_none);
}

std::unique_ptr<Executor> make_executor(const projection::Job& /*job*/, int /*device*/, Cache& /*worlds*/) {
  throw RunError(probe().why_none);
}

std::unique_ptr<Executor> make_executor(const optical::Job& /*job*/, int /*device*/, Cache& /*worlds*/) {
  throw RunError(probe().why_none);
}

std::unique_ptr<Executor> make_executor(const criticality::Job& /*job*/, int /*device*/, Cache& /*worlds*/) {
  throw RunError(probe().why_none);
}

std::unique_ptr<criticality::FissionBank> make_bank(const criticality::BankView& /*shape*/, int /*device*/) {
  throw RunError(probe().why_none);
}

}  // namespace kerma::gpu
