// Describes and draws a protocol without simulating it.
#include <fmt/format.h>

#include "io/output_files.hpp"
#include "io/text.hpp"
#include "run/protocol_source.hpp"
#include "run/studies.hpp"
#include "study/ct/scan_picture.hpp"
#include "workflow/serve.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

// Formats one item of a description for the terminal, with its name on the left and its value wrapped beside
// it.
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

Outcome check_protocol(Runner& runner, const Protocol& protocol, const Destination& picture) {
  return serve_on_root(runner, [&](InputFiles& inputs) {
    const fs::path out = picture.out.value_or(protocol.name() + ".svg");
    if (!same_letters(out.extension().string(), ".svg"))
      throw InputError("--out: the picture is an SVG, so its name must end in .svg");
    const std::unique_ptr<Study> study =
        read_study(protocol.source().read(inputs), inputs, protocol.source().phantom);
    std::string text;
    for (const Headline& line : study->description()) text += wrapped(line);
    std::string drawing = study->picture();
    if (drawing.empty()) return Outcome{text};
    Destination destination = picture;
    destination.force = picture.force || is_drawing(out, kScanPictureTitle);
    return deliver(text, {{out, std::move(drawing)}}, destination, inputs.files(),
                   "The picture is in " + out.string());
  });
}

}  // namespace kerma
