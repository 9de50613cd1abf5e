// Reads a phantom of any kind, by choosing the reader that suits its keys or its file.
#pragma once

#include "io/yaml.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Reads the value of a protocol's key `phantom`, which is a built-in name, a path or a mapping.
// `surroundings` is the material that fills the space around a phantom of shapes.
PhantomData read_phantom(Node value, const Material& surroundings, InputFiles& inputs);

// Works like read_phantom, but also extends a patient's CT to a whole body. A phantom that is not built in is
// first copied to `as_stored`, if that is given.
PhantomData read_whole_phantom(Node value, const Material& surroundings, InputFiles& inputs,
                               std::optional<PhantomData>* as_stored = nullptr);

// A phantom that is named alone is short for {file: NAME} or {built_in: NAME}. If `key`, which is about to be
// set in the protocol, is one of the phantom's, this writes that mapping out.
void spell_out_phantom(Node protocol, const std::string& key);

}  // namespace kerma
