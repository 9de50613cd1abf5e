// Writes kerma's sources as SDEF cards. Each source is described in a frame of its own, in which the beam
// runs along y, and is put in place by TR cards. docs/mcnp-export.md lists the approximations.
#pragma once

#include <optional>
#include <string>

#include "kerma/workflows.hpp"
#include "study/ct/protocol.hpp"
#include "workflow/mcnp/cards.hpp"

namespace kerma::mcnp {

// Each view, or discrete tube position, takes one TR card, of which MCNP allows 999.
inline constexpr int kMaxViews = DeckRequest::kMaxViews;
inline constexpr int kMinViews = DeckRequest::kMinViews;
inline constexpr int kDefaultViews = 360;

struct SourceOptions {
  int views = kDefaultViews;  // This is the number of tube angles in a rotation.
  SourceForm form = SourceForm::kFull;
};

// Writes the source of a scan that has one tube. Returns a warning if the source has fewer views than were
// asked for, and throws InputError if it cannot be written within MCNP's limits.
std::optional<std::string> add_source(Cards& cards, const ct::Scan& scan, const SourceOptions& options);

// The photons start `setback_mm` upstream, because MCNP loses those that start on a surface.
void add_source(Cards& cards, const IdealBeam& beam, double setback_mm);

}  // namespace kerma::mcnp
