// Two images or maps, from their results to the files of their comparison.
#pragma once

#include <filesystem>
#include <string>

#include "compare/differences.hpp"

namespace kerma::compare {

struct StoredImage : NoisyArray {
  std::vector<std::size_t> shape;
  std::vector<double> place;  // Numbers that say where its cells lie.
};

// `result` is a result's folder or file. `name` is a kind of projection image, ray_traced, dose, fluence or
// reflectance.
StoredImage read_image(const std::filesystem::path& result, const std::string& name, std::size_t view);

struct ImageComparison {
  Differences differences;
  std::string summary_csv, histogram_csv, histogram_svg, difference_svg, text;
};

// Throws InputError unless their cells are the same.
ImageComparison compare_images(const StoredImage& result, const StoredImage& reference, double most_error);

}  // namespace kerma::compare
