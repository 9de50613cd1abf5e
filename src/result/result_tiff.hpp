#pragma once

#include "result/image_stack.hpp"

namespace kerma {

// One of the stack's images, with a page of floats for each view. Throws RunError.
void write_tiff(const std::filesystem::path& path, const ImageStack& stack, const std::string& name);

}  // namespace kerma
