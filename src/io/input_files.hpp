// Reads input files and keeps a list of them, so that a result can record the digest of every file that it
// came from. The warnings about those files are collected here too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include "core/cache.hpp"
#include "io/held_files.hpp"

namespace kerma {

inline constexpr std::size_t kMaxTextFileBytes = std::size_t{16} << 20;

struct InputFile {
  std::string path;
  std::string sha256;  // The digest of the file as it is stored, as sha256sum prints it.
  // Whether the file holds a patient's anatomy, so that its name may identify the patient.
  bool is_personal = false;
  // For one of kerma's own files, this is its path within the data folder. For others it is empty.
  std::string built_in_path = {};
};

struct DigestedText {
  std::string text;
  InputFile file;

  std::size_t bytes() const { return text.size(); }
};

// Returns the last part of a path without `.gz` and one more extension, so "a/ct.nii.gz" gives "ct".
std::string bare_name(const std::filesystem::path& path);

// A Workspace holds the data folder and the caches that last from one run to the next. Many InputFiles may
// share one.
struct Workspace {
  std::filesystem::path data_folder;  // This folder holds the built-in protocols/ and phantoms/.
  Cache cache;
  // Simulated values of CTDI have a cache of their own. The MPI ranks simulate a CTDI together, so every rank
  // must find the same entries here, whereas the entries of `cache` may differ between ranks.
  Cache ctdi_cache = Cache(std::size_t{4} << 20);
  std::unique_ptr<HeldFiles> held = std::make_unique<HeldFiles>();
};

// Returns the text of a file as InputFiles::read_text does, for a file that is not an input of any result.
std::string read_text_file(const std::filesystem::path& path);

class InputFiles {
 public:
  explicit InputFiles(std::shared_ptr<Workspace> workspace) : workspace_(std::move(workspace)) {}
  // Creates a reader that finds the built-in files in `data_folder`, and caches nothing.
  explicit InputFiles(const std::filesystem::path& data_folder)
      : InputFiles(std::make_shared<Workspace>(Workspace{data_folder, Cache()})) {}

  // Returns an empty list of files and warnings that shares this one's data folder and cache.
  InputFiles fresh() const { return InputFiles(workspace_); }

  const std::filesystem::path& data_folder() const { return workspace_->data_folder; }
  Cache& cache() { return workspace_->cache; }
  Cache& ctdi_cache() { return workspace_->ctdi_cache; }

  // Lets all the lists that share this one's workspace read a file that is held in memory.
  void offer(const std::shared_ptr<const HeldFile>& file) const { workspace_->held->offer(file); }
  // Returns the held file that the path names, and adds it to the list.
  std::shared_ptr<const HeldFile> read_held(const std::filesystem::path& path);

  // Returns the file's text as UTF-8 with LF line ends, and adds the file to the list. Throws InputError if
  // the file is not text, or is larger than kMaxTextFileBytes.
  std::string read_text(const std::filesystem::path& path) { return read_digested(path)->text; }
  // Works like read_text, and also gives the file's digest. A built-in file that the file system shows to be
  // unchanged comes from the cache, since every run reads some twenty of them.
  std::shared_ptr<const DigestedText> read_digested(const std::filesystem::path& path);

  // Throws InputError unless the file, gzipped or not, has a size that could hold an array of `bytes`. Call
  // this before allocating the destination of read_array. `expectation` is a phrase for the message that says
  // what needs so many bytes.
  static void check_array_size(const std::filesystem::path& path, std::size_t bytes,
                               const std::string& expectation);

  // Fills `destination` from a file, gzipped or not, that must hold exactly `bytes`.
  void read_array(const std::filesystem::path& path, void* destination, std::size_t bytes,
                  const std::string& expectation);

  // Passes a file, gzipped or not, that must hold exactly `bytes` to `consume` in pieces, for an array that
  // need not be held whole. The size of each piece but the last is a multiple of 8 bytes.
  void read_array(const std::filesystem::path& path, std::size_t bytes, const std::string& expectation,
                  const std::function<void(std::string_view)>& consume);

  // Adds to the list a file that the caller has read without this class. The second form takes a digest that
  // the caller has computed, as for a folder.
  void record(const std::filesystem::path& path);
  void record(const std::filesystem::path& path, std::string digest);
  // Calls `read`, which reads these files, and computes their digests meanwhile on another thread.
  void record_while(const std::vector<std::filesystem::path>& paths, const std::function<void()>& read);

  const std::vector<InputFile>& files() const { return files_; }

  // Returns one SHA-256 digest of the text `facts` and the contents of all the listed files.
  std::string digest(std::string facts) const;

  // Adds the files and the warnings of another list to this one.
  void add(const InputFiles& other) {
    for (const InputFile& file : other.files_) add(file);
    for (const std::string& warning : other.warnings_) warn(warning);
  }

  // Lists a file that another InputFiles has read.
  void add(InputFile file);

  // Marks every file that has been read so far as a patient's.
  void mark_personal() {
    for (InputFile& file : files_) file.is_personal = true;
  }

  // Records a warning about input that can be used, but perhaps not as its author meant. A repeated warning
  // is kept once.
  void warn(std::string message) {
    if (std::find(warnings_.begin(), warnings_.end(), message) == warnings_.end())
      warnings_.push_back(std::move(message));
  }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  InputFile entry_for(const std::filesystem::path& path, std::string digest) const;
  DigestedText read_from_disk(const std::filesystem::path& path) const;

  std::shared_ptr<Workspace> workspace_;
  std::vector<InputFile> files_;
  std::vector<std::string> warnings_;
};

}  // namespace kerma
