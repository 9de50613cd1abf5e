// Reads each phantom once, however many runs use it.
//
// Which files a phantom needs is known only after it has been read. So an entry is found by the keys that
// describe it, and is then used only if every file that it was read from still has the same digest.
#pragma once

#include <memory>

#include "io/yaml.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

struct LoadedPhantom {
  PhantomData data;
  // This is a digest of the phantom's keys, of its surroundings and of the contents of its files.
  std::string digest;
  Node keys;  // These describe the phantom, with their defaults filled in and their paths resolved.
  Material surroundings;
  std::vector<InputFile> files;
  std::vector<std::string> warnings;
  std::optional<PhantomData> images = {};  // For a CT that is kept for editing, this is what the images show.

  // Returns the phantom as `kerma phantom import` stores it, if it was loaded with Keep::kAlsoImages.
  const PhantomData& as_stored() const { return images ? *images : data; }
  std::size_t bytes() const { return data.bytes() + (images ? images->bytes() : 0); }
};

enum class Keep : std::uint8_t { kWholeBody, kAlsoImages };

// Returns the phantom that is the value of the mapping's key `phantom`. As when it is read afresh, that value
// is resolved, and its files and warnings are added to `inputs`. If the value is that of the phantom `given`,
// which a caller has loaded earlier, then that phantom is returned as it is, and no file is looked at.
std::shared_ptr<const LoadedPhantom> load_phantom(Node mapping, const Material& surroundings,
                                                  InputFiles& inputs,
                                                  const std::shared_ptr<const LoadedPhantom>& given = nullptr,
                                                  Keep keep = Keep::kWholeBody);

// Throws InputError if a file of the phantom has changed or gone since it was loaded.
void require_unchanged_files(const LoadedPhantom& phantom, const InputFiles& inputs);

}  // namespace kerma
