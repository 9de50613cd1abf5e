#include "phantom/phantom_cache.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/digest.hpp"
#include "io/text.hpp"
#include "phantom/find_by_digest.hpp"
#include "phantom/phantom_reader.hpp"

namespace kerma {
namespace {

// Lists the folder against which each part of the value resolves its paths. These folders may differ, since a
// mapping can be put together from several files.
std::string folders_of(Node value) {
  std::string folders = value.folder().string() + "\n";
  if (!value.is_mapping()) return folders;
  for (Node entry : value.entries()) folders += folders_of(entry);
  return folders;
}

std::string description_of(Node value, const Material& surroundings) {
  return Digest::of(value.dump(), folders_of(value), surroundings);
}

bool is_unchanged(const InputFile& file, InputFiles unrecorded) {
  if (held_kind(file.path)) return true;
  if (file.built_in_path.empty()) return digest_of_input(file.path) == file.sha256;
  try {
    return unrecorded.read_digested(file.path)->file.sha256 == file.sha256;
  } catch (const InputError&) {
    return false;
  }
}

[[noreturn]] void refuse_changed(const InputFile& file) {
  throw InputError(file.path +
                   ": this file has changed since the phantom was loaded, and must be read again for a "
                   "sweep, a database, or other keys, arms or surroundings; load the phantom again");
}

// A variant of a loaded phantom, such as one in other surroundings, has to be read from that phantom's files.
// It would be another body if they have changed since.
void require_same_files(const LoadedPhantom& given, const InputFiles& inputs) {
  for (const InputFile& file : given.files) {
    const auto now = std::ranges::find(inputs.files(), file.path, &InputFile::path);
    if (now != inputs.files().end() && now->sha256 != file.sha256) refuse_changed(file);
  }
}

}  // namespace

std::shared_ptr<const LoadedPhantom> load_phantom(Node mapping, const Material& surroundings,
                                                  InputFiles& inputs,
                                                  const std::shared_ptr<const LoadedPhantom>& given,
                                                  Keep keep) {
  const Node value = mapping.at("phantom");
  const std::string description = description_of(value, surroundings);
  // An image shows what its rays cross, so a projection has no use for a body beyond a CT.
  const std::optional<Node> study = mapping.find("study");
  const bool is_whole = !study || !same_letters(study->text(), "projection");
  const auto read = [&] {
    InputFiles own = inputs.fresh();
    std::optional<PhantomData> images;
    PhantomData data =
        is_whole ? read_whole_phantom(value, surroundings, own, keep == Keep::kAlsoImages ? &images : nullptr)
                 : read_phantom(value, surroundings, own);
    if (images && images->geometry == data.geometry) images.reset();
    // The canonical form of the keys has lost their order, which decides the order of the organs. So the
    // labels and organs go into the digest too.
    std::string digest =
        Digest::of(own.digest(value.canonical()), surroundings, static_cast<const LabelSet&>(data));
    return LoadedPhantom{std::move(data), std::move(digest), value.clone(),    surroundings,
                         own.files(),     own.warnings(),    std::move(images)};
  };
  const auto files_are_unchanged = [&](const LoadedPhantom& cached) {
    return std::ranges::all_of(cached.files,
                               [&](const InputFile& file) { return is_unchanged(file, inputs.fresh()); });
  };
  std::shared_ptr<const LoadedPhantom> phantom =
      given && description_of(given->keys, given->surroundings) == description &&
              (is_whole || given->data.geometry->inset() == nullptr)
          ? given
          : inputs.cache().get<LoadedPhantom>("phantom",
                                              description + (!is_whole                   ? " as stored"
                                                             : keep == Keep::kAlsoImages ? " with its images"
                                                                                         : ""),
                                              read, files_are_unchanged);
  mapping.at("phantom").overwrite(phantom->keys);
  for (const InputFile& file : phantom->files) inputs.add(file);
  if (given && phantom != given) require_same_files(*given, inputs);
  for (const std::string& warning : phantom->warnings) inputs.warn(warning);
  return phantom;
}

void require_unchanged_files(const LoadedPhantom& phantom, const InputFiles& inputs) {
  for (const InputFile& file : phantom.files) {
    if (!is_unchanged(file, inputs.fresh())) refuse_changed(file);
  }
}

}  // namespace kerma
