#include "io/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace kerma {
namespace {

// A holder removes the lock's file as it leaves, so whoever waited for that one must open the next.
bool was_removed(int descriptor, const std::filesystem::path& path) {
  struct stat held = {}, named = {};
  if (fstat(descriptor, &held) != 0) return errno == ESTALE;
  if (stat(path.c_str(), &named) != 0) return errno == ENOENT;
  return held.st_ino != named.st_ino;
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& guarded)
    : path_(guarded.parent_path() / ("." + guarded.filename().string() + ".lock")) {
  while ((descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
    const bool again = flock(descriptor_, LOCK_EX) == 0 ? was_removed(descriptor_, path_)
                                                        : errno == EINTR || errno == ESTALE;
    if (!again) return;
    close(descriptor_);
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace kerma
