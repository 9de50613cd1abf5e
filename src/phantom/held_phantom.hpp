// A phantom that a caller has edited in memory. It stands where a phantom file may.
#pragma once

#include "phantom/arms.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

struct HeldPhantom {
  PhantomData data;
  // These are the arms of the body that was edited, and whether a protocol's `arms: up` would have raised
  // them.
  Arms arms = Arms::kAsGiven;
  bool arms_follow_protocol = false;

  static HeldPhantom read(const std::filesystem::path& name, InputFiles& inputs) {
    return inputs.read_held(name)->as<HeldPhantom>("a phantom");
  }
};

}  // namespace kerma
