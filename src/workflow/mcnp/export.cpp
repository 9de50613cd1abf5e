// Writes a protocol as the input decks of MCNP.

#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "io/output_files.hpp"
#include "run/protocol_source.hpp"
#include "study/ct/joint_run.hpp"
#include "workflow/mcnp/deck.hpp"
#include "workflow/serve.hpp"

namespace kerma {
namespace {

// Returns the name of one of several decks, such as chest-2.i for the second of chest.i.
std::filesystem::path numbered_deck(std::filesystem::path path, std::size_t number) {
  return path.replace_filename(
      fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
}

// Writes the decks, and returns the text that tells the user what to do with them.
std::string write_decks(std::vector<mcnp::ExportedDeck> decks, const std::string& out, bool force,
                        InputFiles& inputs) {
  std::vector<OutputFile> files;
  std::string list;
  for (mcnp::ExportedDeck& deck : decks) {
    const std::size_t number = files.size() + 1;
    if (deck.warning) inputs.warn(*deck.warning);
    files.push_back(
        {decks.size() == 1 ? std::filesystem::path(out) : numbered_deck(out, number), std::move(deck.text)});
    list += fmt::format("  {}: {}; its weight is {}\n", files.back().path.string(), deck.subject,
                        ct::part_share_name(number));
  }
  // The numbered names would hide an --out that is a folder, so it is checked as it was given.
  if (decks.size() > 1) check_output(out, {}, true);
  write_outputs(files, inputs.files(), force);
  if (decks.size() == 1) return "The deck is in " + out + "\nAfter running it: kerma compare RESULT MCTAL\n";
  return fmt::format(
      "Each tube of each scan has a deck of its own:\n{}The weights are in the summary.csv that kerma run "
      "writes.\nAfter running all {} decks: kerma compare RESULT MCTAL MCTAL...\n",
      list, decks.size());
}

}  // namespace

Outcome export_mcnp(Runner& runner, const Protocol& protocol, const DeckRequest& request) {
  const int views = request.views.value_or(mcnp::kDefaultViews);
  if (views < DeckRequest::kMinViews || views > DeckRequest::kMaxViews) {
    throw InputError(fmt::format("--views: {} is not from {} to {}", views, DeckRequest::kMinViews,
                                 DeckRequest::kMaxViews));
  }
  return serve_on_root(runner, [&](InputFiles& inputs) {
    const std::string out = request.out.value_or(protocol.name() + ".i");
    const ct::Protocol scan =
        ct::read_protocol(protocol.source().read(inputs), inputs, protocol.source().phantom);
    if (!scan.run.physics.fluorescence)
      inputs.warn(
          "the protocol turns fluorescence off, but the deck has it: PHYS:P has no switch for it alone");
    if (scan.is_only_kerma)
      inputs.warn(
          "kerma's doses leave out the energy that electrons radiate, so the deck's total kerma is higher: "
          "by about 4% in tissue at 10 MeV");
    if (scan.run.precision) {
      inputs.warn("the deck does not stop at precision_percent, but runs all " +
                  std::to_string(scan.run.histories) + " histories; choose their number with --histories");
    }
    const mcnp::SourceOptions options = {views, request.source.value_or(SourceForm::kFull)};
    return Outcome{write_decks(mcnp::decks_of(scan, options), out, request.force, inputs)};
  });
}

}  // namespace kerma
