#include "workflow/exams/exams_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/hdf5_file.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "workflow/exams/exam_tables.hpp"

namespace kerma::exams {

void refuse_key_within(const std::filesystem::path& out, const std::filesystem::path& key_file) {
  const std::filesystem::path way =
      std::filesystem::weakly_canonical(std::filesystem::absolute(key_file))
          .lexically_relative(std::filesystem::weakly_canonical(std::filesystem::absolute(out)));
  if (!way.empty() && *way.begin() != "..")
    throw InputError(fmt::format("the key {} would lie within the results; choose another --out or --key",
                                 key_file.string()));
}

void claim_exams_folder(const std::filesystem::path& out, const Codes& codes) {
  const std::filesystem::path mark = out / ".kerma-exams";
  const std::string check = codes.code('K', "");
  std::error_code ignored;
  if (std::filesystem::exists(out, ignored) && !std::filesystem::is_directory(out, ignored))
    throw InputError(out.string() + " is not a folder; choose another --out");
  const auto is_marked = [&] { return std::filesystem::exists(mark, ignored); };
  if (!is_marked()) {
    for (const char* name :
         {kEventsCsv, kExamsCsv, kPatientsCsv, kExamsHdf5, kAuditReport, kStoreFolder, kProtocolsFolder}) {
      // Another task of an array may have marked the folder meanwhile.
      if (std::filesystem::exists(out / name, ignored) && !is_marked())
        throw InputError((out / name).string() +
                         " was not written by kerma exams; move it, or choose another --out");
    }
    make_writable_folder(out);
    replace_file(mark, check + "\n");
  }
  if (trimmed(read_text_file(mark)) != check)
    throw InputError(out.string() +
                     " holds results whose codes were made with another key; give that key with --key, or "
                     "choose another --out");
}

void refuse_to_drop_exams(const std::filesystem::path& out, const std::set<std::string>& codes) {
  std::vector<std::string> earlier;
  try {
    earlier =
        Hdf5File::open(out / kExamsHdf5, kExamsFormat, kExamsFormatVersion).read<std::string>("exams/exam");
  } catch (const InputError&) {
    return;  // There are no earlier tables, or none that could be read.
  }
  const auto lost =
      std::ranges::count_if(earlier, [&](const std::string& code) { return !codes.contains(code); });
  if (lost > 0)
    throw InputError(fmt::format(
        "the tables in {} have {} exam{} that these inputs lack; give the earlier inputs too, which "
        "are not simulated again, or drop those exams with --force",
        out.string(), lost, lost == 1 ? "" : "s"));
}

}  // namespace kerma::exams
