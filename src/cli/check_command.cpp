#include "cli/check_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "cli/backend.hpp"
#include "io/output_files.hpp"
#include "io/text.hpp"
#include "report/scan_picture.hpp"

namespace kerma::cli {
namespace {

namespace fs = std::filesystem;

std::string wrapped(const Headline& line) {
  constexpr std::size_t kIndent = 14, kWidth = 110;
  std::string text = fmt::format("{:<{}}", line.name, kIndent);
  std::size_t column = kIndent;
  const std::string value = printable(line.value);
  for (const std::string_view word : words(value)) {
    if (column + word.size() >= kWidth) {
      column = kIndent;
      text += fmt::format("\n{:{}}", "", kIndent);
    }
    text += fmt::format(" {}", word);
    column += word.size() + 1;
  }
  return text + "\n";
}

}  // namespace

void check_command(const CheckOptions& options, Team& team) {
  team.on_leader([&] {
    const fs::path out = options.out.value_or(fs::path(options.protocol).stem().string() + ".svg");
    if (!same_letters(out.extension().string(), ".svg"))
      throw InputError("--out: the picture is an SVG, so its name must end in .svg");
    InputFiles inputs;
    const std::unique_ptr<Study> study = Study::read(read_with_overrides(options, inputs), inputs);
    const std::string picture = study->picture();
    if (!picture.empty())
      write_outputs({{out, picture}}, inputs.files(), options.force || is_drawing(out, kScanPictureTitle));
    for (const Headline& line : study->words()) std::cout << wrapped(line);
    std::cout << std::flush;
    print_warnings(inputs);
    if (!picture.empty()) std::cout << "\nThe picture is in " << out.string() << std::endl;
  });
}

}  // namespace kerma::cli
