// The inside of a public Protocol: where its YAML comes from, and the changes that the caller has made to it.
#pragma once

#include <functional>

#include "kerma/protocol.hpp"
#include "phantom/phantom_cache.hpp"

namespace kerma {

struct ProtocolSource {
  std::string name;
  std::function<Node(InputFiles&)> read_base;
  std::vector<std::function<void(Node&)>> changes = {};
  // This is the phantom that the caller has loaded, if any.
  std::shared_ptr<const LoadedPhantom> phantom = {};
  std::vector<MemoryFile> memory_files = {};

  // Reads the YAML afresh, and makes the changes in their order.
  Node read(InputFiles& inputs) const;
};

}  // namespace kerma
