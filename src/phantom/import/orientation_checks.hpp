// Looks for signs that a phantom's axes are not those of the patient. A header's orientation can be wrong,
// and an assumed one often is.
#pragma once

#include "phantom/phantom.hpp"

namespace kerma {

// Adds a note for each pair of organs that lie the wrong way round, such as a liver to the left of the
// spleen.
void check_anatomy(PhantomData& phantom);

// Adds a note if a CT's body runs out of the array along x or y, rather than along z as a scanned body does.
void check_axis_order(PhantomData& ct);

}  // namespace kerma
