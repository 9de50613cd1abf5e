#include "io/input_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <future>
#include <memory>

#include "core/error.hpp"
#include "io/encoding.hpp"
#include "io/sha256.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

// Calls consume(chunk) until it returns false or the file ends.
template <class Consume>
void read_chunks(const fs::path& path, std::size_t chunk_bytes, Consume consume) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) refuse(path, fmt::format("cannot open: {}", std::strerror(errno)));
  std::string buffer(chunk_bytes, '\0');
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (!consume(std::string_view(buffer.data(), count))) return;
  }
  if (std::ferror(file.get()) != 0) refuse(path, fmt::format("cannot read: {}", std::strerror(errno)));
}

bool is_gzipped(const fs::path& path) {
  bool gzipped = false;
  read_chunks(path, 3, [&](std::string_view start) {
    gzipped = start == "\x1F\x8B\x08";
    return false;
  });
  return gzipped;
}

// Passes the first `bytes` of a file, gzipped or not, to `consume`. Returns how many bytes were found, which
// is `bytes` + 1 if the file holds more.
std::size_t read_unpacked(const fs::path& path, std::size_t bytes,
                          const std::function<void(std::string_view)>& consume) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) refuse(path, fmt::format("cannot open: {}", std::strerror(errno)));
  gzbuffer(file.get(), kChunkBytes / 8);
  // The status must be checked after every read, because from zlib 1.3.2 on, each read clears the previous
  // one's report of a truncated file.
  const auto check = [&] {
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_BUF_ERROR) refuse(path, "the gzip file is truncated");
    if (status != Z_OK) refuse(path, status == Z_ERRNO ? std::strerror(errno) : "the gzip file is damaged");
  };
  std::string piece(kChunkBytes, '\0');
  std::size_t count = 0;
  for (bool whole = true; whole && count < bytes;) {
    const std::size_t wanted = std::min(piece.size(), bytes - count);
    const std::size_t found = gzfread(piece.data(), 1, wanted, file.get());
    check();
    whole = found == wanted;
    if (whole) consume({piece.data(), found});
    count += found;
  }
  if (count == bytes && gzgetc(file.get()) != -1) ++count;
  check();
  return count;
}

void check_count(const fs::path& path, std::size_t found, std::size_t bytes, const std::string& expectation) {
  if (found == bytes) return;
  refuse(path, found < bytes
                   ? fmt::format("the array is truncated: it holds {} bytes, but {} needs {}", found,
                                 expectation, bytes)
                   : fmt::format("the array holds more than the {} bytes that {} needs", bytes, expectation));
}

// Returns a text that changes whenever the file does. It returns nothing for a file that was changed moments
// ago, since a second change could then fall within the same tick of the file system's clock.
std::optional<std::string> settled_state_of(const fs::path& path) {
  constexpr std::time_t kSettlingSeconds = 3;
  struct stat state = {};
  if (stat(path.c_str(), &state) != 0 || state.st_ctim.tv_sec > std::time(nullptr) - kSettlingSeconds)
    return std::nullopt;
  return fmt::format("{} {} {} {} {}", state.st_ino, state.st_size, state.st_ctim.tv_sec,
                     state.st_ctim.tv_nsec, path.native());
}

}  // namespace

std::string bare_name(const std::filesystem::path& path) {
  const std::filesystem::path normal = path.lexically_normal();
  const std::filesystem::path name = normal.has_filename() ? normal : normal.parent_path();
  return (name.extension() == ".gz" ? name.stem() : name).stem().string();
}

std::shared_ptr<const HeldFile> InputFiles::read_held(const fs::path& path) {
  std::shared_ptr<const HeldFile> file = workspace_->held->at(path);
  add({file->name, file->sha256});
  return file;
}

std::shared_ptr<const DigestedText> InputFiles::read_digested(const fs::path& path) {
  if (held_kind(path)) {
    const std::shared_ptr<const HeldFile> held = read_held(path);
    return std::make_shared<DigestedText>(
        DigestedText{decode_text(held->as<std::string>("a table or a text")), {held->name, held->sha256}});
  }
  const bool may_be_built_in = path.native().starts_with((data_folder() / "phantoms/").native()) ||
                               path.native().starts_with((data_folder() / "protocols/").native());
  const std::optional<std::string> state = may_be_built_in ? settled_state_of(path) : std::nullopt;
  const auto read = [&] { return read_from_disk(path); };
  std::shared_ptr<const DigestedText> found =
      state ? cache().get<DigestedText>("text", *state, read) : std::make_shared<DigestedText>(read());
  add(found->file);
  return found;
}

DigestedText InputFiles::read_from_disk(const fs::path& path) const {
  std::string bytes;
  read_chunks(path, kChunkBytes / 16, [&](std::string_view chunk) {
    bytes += chunk;
    return bytes.size() <= kMaxTextFileBytes;
  });
  if (bytes.size() > kMaxTextFileBytes) {
    refuse(path, fmt::format("larger than the limit of {} MiB for a text file", kMaxTextFileBytes >> 20));
  }
  if (bytes.starts_with("PK\x03\x04")) refuse(path, "this is a workbook or a zip archive; save it as CSV");
  std::string text = decode_text(bytes);
  if (text.find('\0') != std::string::npos)
    refuse(path, "this is not a text file in UTF-8, UTF-16 or Windows-1252");
  return {std::move(text), entry_for(path, sha256(bytes))};
}

std::string InputFiles::digest(std::string facts) const {
  for (const InputFile& file : files_) facts += file.sha256;
  return sha256(facts);
}

void InputFiles::check_array_size(const fs::path& path, std::size_t bytes, const std::string& expectation) {
  // The deflate algorithm cannot shrink any data by more than this factor.
  constexpr std::size_t kBestDeflateRatio = 1032;
  const bool gzipped = is_gzipped(path);
  std::error_code error;
  const std::size_t stored = fs::file_size(path, error);
  if (error) refuse(path, "cannot read: " + error.message());
  if (!gzipped) check_count(path, stored, bytes, expectation);
  if (gzipped && stored < bytes / kBestDeflateRatio) {
    refuse(path, fmt::format("the array is truncated: {} gzipped bytes cannot hold the {} that {} needs",
                             stored, bytes, expectation));
  }
}

void InputFiles::read_array(const fs::path& path, void* destination, std::size_t bytes,
                            const std::string& expectation) {
  auto* next = static_cast<char*>(destination);
  read_array(path, bytes, expectation,
             [&](std::string_view piece) { next = std::copy(piece.begin(), piece.end(), next); });
}

void InputFiles::read_array(const fs::path& path, std::size_t bytes, const std::string& expectation,
                            const std::function<void(std::string_view)>& consume) {
  check_count(path, read_unpacked(path, bytes, consume), bytes, expectation);
  record(path);
}

void InputFiles::record(const fs::path& path) {
  Sha256 hash;
  read_chunks(path, kChunkBytes / 16, [&](std::string_view chunk) {
    hash.add(chunk);
    return true;
  });
  record(path, hash.finish());
}

void InputFiles::record_while(const std::vector<fs::path>& paths, const std::function<void()>& read) {
  std::future<InputFiles> recorded = std::async(std::launch::async, [&paths, list = fresh()]() mutable {
    for (auto path = paths.begin(); path != paths.end(); ++path) {
      if (std::find(paths.begin(), path, *path) == path) list.record(*path);
    }
    return list;
  });
  read();
  add(recorded.get());
}

void InputFiles::record(const fs::path& path, std::string digest) { add(entry_for(path, std::move(digest))); }

InputFile InputFiles::entry_for(const fs::path& path, std::string digest) const {
  const fs::path within = fs::absolute(path).lexically_relative(fs::absolute(data_folder() / ""));
  // A user may keep a patient's images in the data folder. So only tables and YAML files there count as built
  // in.
  const bool is_built_in = (within.extension() == ".csv" || within.extension() == ".yaml") &&
                           (*within.begin() == "phantoms" || *within.begin() == "protocols");
  return {fs::absolute(path).string(), std::move(digest), false, is_built_in ? within.string() : ""};
}

std::string read_text_file(const fs::path& path) { return InputFiles(fs::path(".")).read_text(path); }

void InputFiles::add(InputFile file) {
  const auto known = std::ranges::find(files_, file.path, &InputFile::path);
  if (known == files_.end()) return files_.push_back(std::move(file));
  known->is_personal |= file.is_personal;
}

}  // namespace kerma
