#include "phantom/formats/dicom_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "core/error.hpp"
#include "io/sha256.hpp"
#include "io/text.hpp"
#include "phantom/formats/dicom_slice.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;
using Visit = std::function<void(std::string_view, const std::string&)>;

constexpr std::size_t kBlock = 512, kMaxFiles = 100000;
constexpr std::uint64_t kMaxSliceBytes = std::uint64_t{64} << 20;
constexpr std::uint64_t kMaxOtherBytes = std::uint64_t{256} << 20, kMaxArchiveBytes = std::uint64_t{4} << 30;

[[noreturn]] void refuse_size(const std::string& name) {
  throw InputError(
      fmt::format("{}: past the limit of {} MiB for the file of one slice", name, kMaxSliceBytes >> 20));
}

// Each member has a header block with its name and its size in octal, and is padded to whole blocks.
void visit_archive(const fs::path& path, const Visit& visit) {
  InputStream file(path);
  std::uint64_t other_bytes = 0;
  for (std::string header = file.read(kBlock, "a tar header"); header[0] != '\0';
       header = file.read(kBlock, "a tar header")) {
    const std::string_view digits = trimmed(std::string_view(header).substr(124, 12));
    std::uint64_t size = 0;
    if (!is_tar(header) ||
        std::from_chars(digits.data(), digits.data() + digits.size(), size, 8).ec != std::errc())
      file.fail("the tar archive is damaged");
    const std::string name = fmt::format(
        "{}({})", path.string(), printable(header.substr(0, std::min<std::size_t>(header.find('\0'), 100))));
    if ((header[156] == '0' || header[156] == '\0') && is_dicom(file.peek(std::min(size, kBlock)))) {
      if (size > kMaxSliceBytes) refuse_size(name);
      visit(file.read(size, "a slice"), name);
    } else {
      if (matches_wildcard(name, "*.dcm.gz)"))
        file.fail("its slices are gzipped one by one; unpack the archive first");
      other_bytes += size + kBlock;
      if (other_bytes > kMaxOtherBytes)
        file.fail(fmt::format("over {} MiB of it is not DICOM", kMaxOtherBytes >> 20));
      file.skip(size, "a member of the archive");
    }
    file.skip((kBlock - size % kBlock) % kBlock, "a member of the archive");
    if (file.position() > kMaxArchiveBytes)
      file.fail(fmt::format("past the limit of {} GiB", kMaxArchiveBytes >> 30));
  }
  // Reaching the end makes gzip check its sum.
  if (file.take(InputStream::kWindow).size() == InputStream::kWindow)
    file.fail("data follow the end of the archive");
}

// Returns a digest of the digests of its DICOM files.
std::string visit_folder(const fs::path& folder, const Visit& visit) {
  std::vector<fs::path> paths;
  std::error_code error;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (++entries > kMaxFiles)
      throw InputError(fmt::format("{}: more than {} files", folder.string(), kMaxFiles));
    if (entry->is_regular_file(error)) paths.push_back(entry->path());
  }
  if (error) throw InputError(fmt::format("{}: cannot read: {}", folder.string(), error.message()));
  std::ranges::sort(paths);
  std::vector<std::string> digests;
  for (const fs::path& path : paths) {
    InputStream file(path);
    if (file.peek(1).empty() && same_letters(path.extension().string(), ".dcm"))
      file.fail("the file is empty");
    if (!is_dicom(file.peek(kBlock))) continue;
    std::string bytes;
    for (std::string_view piece = file.take(InputStream::kWindow); !piece.empty();
         piece = file.take(InputStream::kWindow)) {
      bytes += piece;
      if (bytes.size() > kMaxSliceBytes) refuse_size(path.string());
    }
    visit(bytes, path.string());
    digests.push_back(sha256(bytes));
  }
  std::ranges::sort(digests);
  return sha256(fmt::format("{}", fmt::join(digests, "")));
}

}  // namespace

bool is_tar(std::string_view first_bytes) {
  return first_bytes.size() >= kBlock && first_bytes.substr(257, 5) == "ustar";
}

void for_each_dicom_file(const fs::path& path, InputFiles& inputs, const Visit& visit) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return inputs.record(path, visit_folder(path, visit));
  if (!is_tar(InputStream(path).peek(kBlock)))
    throw InputError(fmt::format("{}: this is one DICOM file; give the folder of its series", path.string()));
  visit_archive(path, visit);
  inputs.record(path);
}

}  // namespace kerma
