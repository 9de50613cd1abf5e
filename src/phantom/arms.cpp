#include "phantom/arms.hpp"

#include "formats/detect.hpp"
#include "io/text.hpp"
#include "phantom/family/person.hpp"
#include "phantom/held_phantom.hpp"
#include "phantom/reference/reference_body.hpp"

namespace kerma {

Arms place_arms(Node protocol, InputFiles& inputs) {
  const std::optional<Node> wanted = protocol.find("arms");
  const bool wanted_up = wanted && wanted->choice({"down", "up"}) == 1;
  Node phantom = protocol.at("phantom");
  std::error_code ignored;
  if (phantom.is_list() || !std::filesystem::is_directory(inputs.data_folder() / "phantoms/family", ignored))
    return Arms::kAsGiven;

  if (const std::optional<Node> file = phantom.is_mapping() ? phantom.find("file") : std::nullopt;
      file && held_kind(file->text()) == kHeldPhantomKind) {
    InputFiles unrecorded = inputs.fresh();
    const HeldPhantom edited = HeldPhantom::read(file->text(), unrecorded);
    // The edited body would otherwise be scanned in another posture than the body that it was made from.
    if (wanted_up && edited.arms_follow_protocol)
      wanted->fail(
          "the phantom was edited with its arms down, and they can no longer be raised; make the original "
          "with `arms: up`, or with `arms: down` to keep them there, and edit that");
    return edited.arms;
  }

  // A body of the built-in family is chosen by a name, by a mapping, or by a YAML file that holds such a
  // mapping.
  InputFiles phantom_files = inputs.fresh();
  if (!phantom.is_mapping() && matches_wildcard(phantom.text(), "*.y*ml") &&
      std::filesystem::is_regular_file(phantom.clone().path(), ignored))
    phantom = Node::read(phantom.clone().path(), phantom_files);
  if (is_of_family_folder(phantom)) {
    if (wanted_up && !phantom.find("arms")) {
      phantom.set_text("arms", "up", "arms");
      protocol.set_node("phantom", phantom);
      inputs.add(phantom_files);
    }
    const std::optional<Node> own = phantom.find("arms");
    return own && own->choice({"down", "up"}) == 1 ? Arms::kUp : Arms::kDown;
  }
  std::optional<Node> name = phantom.is_mapping() ? phantom.find("built_in") : phantom;
  if (!name || name->is_empty() || name->is_list()) return Arms::kAsGiven;
  const Node keys = phantom.is_mapping() ? phantom : Node::parse("{}", "no keys");
  InputFiles family_files = inputs.fresh();
  const std::optional<Person> member = read_person(*name, keys, family_files);
  if (!member) return Arms::kAsGiven;
  if (!wanted_up || keys.find("arms") || matches_wildcard(name->text(), "*-arms-*"))
    return member->arms_up ? Arms::kUp : Arms::kDown;

  name->assign(name->text() + "-arms-up");
  protocol.set_node("phantom", phantom);
  inputs.add(phantom_files);
  return Arms::kUp;
}

}  // namespace kerma
