// Compresses arrays in pieces that threads can work on side by side. The compressor is that of ISA-L, which
// is about five times as fast as zlib's on a dose map, and makes files as small.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace kerma {

// Returns the bytes in zlib's format, which ends with a checksum.
std::string zlib_stream(std::string_view bytes);

// Returns a gzip file of piece(0) to piece(count - 1), one after another. `piece` is called on several
// threads at once, and must not throw. The file has a single member, so any reader of gzip takes it.
std::string gzip_file(std::size_t count, const std::function<std::string(std::size_t)>& piece);

}  // namespace kerma
