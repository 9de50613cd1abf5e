#include "workflow/exams/inputs.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <deque>
#include <future>

#include "core/error.hpp"
#include "formats/dicom_files.hpp"
#include "formats/dicom_header.hpp"
#include "formats/dicom_slice.hpp"
#include "formats/dose_report.hpp"
#include "formats/workbook.hpp"
#include "formats/zip_archive.hpp"
#include "io/sha256.hpp"
#include "io/text.hpp"
#include "workflow/exams/table_reader.hpp"

namespace kerma::exams {
namespace {

namespace fs = std::filesystem;

// So many bytes show whether a file is DICOM or an archive, and hold the header of a DICOM file.
constexpr std::size_t kFirstBytes = 512;
constexpr std::size_t kMostInputFiles = 5'000'000;

struct ParsedReport {
  std::optional<ReportedExam> exam;
  std::string digest, fault;
};

ParsedReport parse_report(const std::string& bytes, const std::string& name) {
  try {
    return {read_dose_report(bytes, name), sha256(bytes), ""};
  } catch (const InputError& error) {
    ReportedExam lost;
    lost.ids.study_uid = salvage_study_uid(bytes);
    lost.ids.source = name;
    lost.lacks_events = true;
    return {lost.ids.study_uid.empty() ? std::nullopt : std::optional(lost), sha256(bytes), error.what()};
  }
}

class InputWalk {
 public:
  InputWalk(const Headings& headings, InputFiles& inputs) : headings_(headings), inputs_(inputs) {}

  void read(const fs::path& path) {
    if (held_kind(path)) return read_table(path);
    if (std::error_code ignored; fs::is_directory(path, ignored)) return read_folder(path);
    const std::string start(InputStream(path).peek(kFirstBytes));
    if (start.starts_with("\xD0\xCF\x11\xE0"))
      throw InputError(path.string() + ": this is an XLS or an encrypted workbook; save it as XLSX or CSV");
    const bool is_table =
        is_zip(start) ? matches_wildcard(path.filename().string(), "*.xlsx") || is_whole_workbook(path)
                      : !is_dicom(start) && !is_tar(start) && !is_named_dicom(path.string());
    if (!is_table) return read_file(path);
    read_table(path);
  }

  Collection finish() {
    keep_parsed(0);
    return std::move(collection_);
  }

 private:
  static bool is_named_dicom(const std::string& name) {
    return matches_wildcard(name, "*.dcm") && !fs::path(name).filename().string().starts_with("._");
  }

  static bool is_whole_workbook(const fs::path& path) {
    try {
      return is_workbook(path);
    } catch (const InputError&) {
      return false;  // The archive is then read for what it still holds, and reported as damaged.
    }
  }

  void read_table(const fs::path& path) {
    keep_parsed(0);
    read_exam_table(path, headings_, inputs_, collection_);
    ++collection_.counts.tables;
  }

  void note_damage(const std::string& fault) {
    constexpr std::size_t kMostListed = 20;
    if (++collection_.counts.damaged <= kMostListed)
      inputs_.warn(fault + "; what is lost with it has no doses");
  }

  void read_folder(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code error, ignored;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      if (paths.size() == kMostInputFiles)
        throw InputError(fmt::format("{}: more than {} files", folder.string(), kMostInputFiles));
      if (entry->is_regular_file(ignored)) paths.push_back(entry->path());
    }
    if (error) throw InputError(fmt::format("{}: cannot read: {}", folder.string(), error.message()));
    std::ranges::sort(paths);
    for (const fs::path& path : paths) read_file(path);
  }

  void read_file(const fs::path& path) {
    try {
      const std::string start(InputStream(path).peek(kFirstBytes));
      if (is_zip(start)) return read_archive(ZipArchive(path), path);
      if (is_tar(start)) return read_archive(TarArchive(path), path);
      take(start, path.string(), [&] { return read_dicom_file(path); });
    } catch (const InputError& error) {
      note_damage(error.what());
    }
  }

  template <class Archive>
  void read_archive(Archive archive, const fs::path& path) {
    while (const auto member = archive.next()) {
      if (!member->is_file) continue;
      const std::string name = fmt::format("{}({})", path.string(), member->name);
      const std::string start = archive.read(std::min<std::size_t>(member->size, kFirstBytes));
      if (is_zip(start) || is_tar(start) || matches_wildcard(member->name, "*.tar.*") ||
          matches_wildcard(member->name, "*.tgz"))
        inputs_.warn(path.string() +
                     " holds further archives, which are not opened; unpack it to have them read");
      if (member->size > dicom_header_of(start).most_bytes()) {
        ++collection_.counts.other_objects;
      } else {
        take(start, name, [&] { return start + archive.read(member->size - start.size()); });
      }
    }
  }

  // Starts to parse a file on another thread, if its first bytes show that it may be a report.
  void take(const std::string& start, const std::string& name, const std::function<std::string()>& bytes) {
    if (!is_dicom(start) && is_named_dicom(name)) return note_damage(name + ": this is not a DICOM file");
    if (!is_dicom(start) || !may_be_report(start))
      return static_cast<void>(++collection_.counts.other_objects);
    keep_parsed(static_cast<std::size_t>(omp_get_max_threads()) - 1);
    parsing_.push_back(std::async(std::launch::async, parse_report, bytes(), name));
  }

  void keep_parsed(std::size_t most_left) {
    for (; parsing_.size() > most_left; parsing_.pop_front()) {
      ParsedReport report = parsing_.front().get();
      if (report.fault.empty()) {
        ++(report.exam ? collection_.counts.reports : collection_.counts.other_objects);
      } else {
        note_damage(report.fault);
      }
      if (report.exam) collection_.add_report(std::move(*report.exam), report.digest);
    }
  }

  const Headings& headings_;
  InputFiles& inputs_;
  Collection collection_;
  std::deque<std::future<ParsedReport>> parsing_;
};

}  // namespace

Collection read_inputs(const std::vector<std::string>& paths, const Headings& headings, InputFiles& inputs) {
  InputWalk walk(headings, inputs);
  for (const std::string& path : paths) walk.read(path);
  return walk.finish();
}

}  // namespace kerma::exams
