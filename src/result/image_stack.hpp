// The images of a projection run. They wait in a file until the result is written, so that memory does not
// grow with the views.
#pragma once

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace kerma {

inline constexpr std::array kImageKinds = {"primary", "compton", "rayleigh", "multiple", "total"};
inline constexpr const char* kErrorSuffix = "_rel_std_error";
inline constexpr const char* kRayTraced = "ray_traced";

// Each kind and its error, and then perhaps the ray-traced primary.
std::vector<std::string> image_names(bool with_ray_traced);

class ImageStack {
 public:
  struct Layout {
    std::vector<std::string> names;
    std::size_t views = 0, rows = 0, columns = 0;
    double row_mm = 0, column_mm = 0;
  };

  // What the file holds already is kept. With an empty path, it is a temporary one. Failures throw RunError.
  ImageStack(Layout layout, std::filesystem::path path);
  ImageStack(const ImageStack&) = delete;
  ImageStack& operator=(const ImageStack&) = delete;
  ~ImageStack();

  const Layout& layout() const { return layout_; }
  std::size_t whole_views() const;

  void write(const std::string& name, std::size_t view, const std::vector<float>& pixels);
  std::vector<float> read(const std::string& name, std::size_t view) const;

  // Flushes the file for a checkpoint. It then outlives the stack, unless it is released.
  void keep();
  void release() { kept_ = false; }

 private:
  std::size_t image_bytes() const { return layout_.rows * layout_.columns * sizeof(float); }
  void seek(const std::string& name, std::size_t view) const;
  void require(bool done) const;

  Layout layout_;
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_ = {nullptr, std::fclose};
  bool kept_ = false;
};

}  // namespace kerma
