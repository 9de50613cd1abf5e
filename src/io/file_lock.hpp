#pragma once

#include <filesystem>

namespace kerma {

// While it lives, others who ask for the same file's lock wait. It ends with its process, however that ends.
// It holds nobody up where the file system has no locks, or the folder cannot be written.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& guarded);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::filesystem::path path_;  // Of a file beside the guarded one, which is replaced by renaming.
  int descriptor_ = -1;
};

}  // namespace kerma
