#include "result/image_stack.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "core/error.hpp"

namespace kerma {

std::vector<std::string> image_names(bool with_ray_traced) {
  std::vector<std::string> names;
  for (const std::string kind : kImageKinds) names.insert(names.end(), {kind, kind + kErrorSuffix});
  if (with_ray_traced) names.emplace_back(kRayTraced);
  return names;
}

ImageStack::ImageStack(Layout layout, std::filesystem::path path)
    : layout_(std::move(layout)), path_(std::move(path)) {
  std::error_code ignored;
  kept_ = std::filesystem::exists(path_, ignored);
  std::filesystem::create_directories(path_.parent_path(), ignored);
  file_.reset(path_.empty() ? std::tmpfile() : std::fopen(path_.c_str(), kept_ ? "r+b" : "w+b"));
  require(file_ != nullptr);
}

ImageStack::~ImageStack() {
  std::error_code ignored;
  if (!kept_) std::filesystem::remove(path_, ignored);
}

std::size_t ImageStack::whole_views() const {
  require(fseeko(file_.get(), 0, SEEK_END) == 0);
  return static_cast<std::size_t>(ftello(file_.get())) / (image_bytes() * layout_.names.size());
}

void ImageStack::write(const std::string& name, std::size_t view, const std::vector<float>& pixels) {
  KERMA_ASSERT(pixels.size() * sizeof(float) == image_bytes());
  seek(name, view);
  require(std::fwrite(pixels.data(), image_bytes(), 1, file_.get()) == 1 && std::fflush(file_.get()) == 0);
}

std::vector<float> ImageStack::read(const std::string& name, std::size_t view) const {
  std::vector<float> pixels(layout_.rows * layout_.columns);
  seek(name, view);
  require(std::fread(pixels.data(), image_bytes(), 1, file_.get()) == 1);
  return pixels;
}

void ImageStack::keep() {
  require(fsync(fileno(file_.get())) == 0);
  kept_ = true;
}

void ImageStack::seek(const std::string& name, std::size_t view) const {
  const auto place = static_cast<std::size_t>(std::ranges::find(layout_.names, name) - layout_.names.begin());
  KERMA_ASSERT(place < layout_.names.size() && view < layout_.views);
  require(fseeko(file_.get(), static_cast<off_t>((view * layout_.names.size() + place) * image_bytes()),
                 SEEK_SET) == 0);
}

void ImageStack::require(bool done) const {
  if (!done)
    throw RunError(fmt::format("cannot write the images to {}: {}",
                               path_.empty() ? "a temporary file" : path_.string(), std::strerror(errno)));
}

}  // namespace kerma
