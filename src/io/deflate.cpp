#include "io/deflate.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/huge_pages.hpp"

namespace kerma {
namespace {

// `wrapper` is ISA-L's gzip_flag. Unless `is_last` is set, the stream is left open and ends on a whole byte.
std::string deflated(std::string_view bytes, std::uint16_t wrapper, bool is_last) {
  // At worst the bytes are stored as they are, with 5 more for every 65535.
  constexpr std::size_t kMostOverhead = 1024, kBytesPerExtraByte = 8192;
  std::string packed(bytes.size() + bytes.size() / kBytesPerExtraByte + kMostOverhead, '\0');
  KERMA_ASSERT(packed.size() <= std::numeric_limits<std::uint32_t>::max());
  std::vector<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = workspace.data();
  stream->level_buf_size = static_cast<std::uint32_t>(workspace.size());
  stream->gzip_flag = wrapper;
  stream->end_of_stream = is_last ? 1 : 0;
  stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
  stream->avail_in = static_cast<std::uint32_t>(bytes.size());
  stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
  stream->avail_out = static_cast<std::uint32_t>(packed.size());
  const int status = isal_deflate_stateless(stream.get());
  KERMA_ASSERT(status == COMP_OK && stream->avail_in == 0);
  return packed.substr(0, stream->total_out);
}

}  // namespace

std::string zlib_stream(std::string_view bytes) { return deflated(bytes, IGZIP_ZLIB, true); }

// Each piece is a run of deflate blocks that ends on a whole byte, so the pieces can simply be joined. The
// header and the trailer are those of RFC 1952.
std::string gzip_file(std::size_t count, const std::function<std::string(std::size_t)>& piece) {
  struct Packed {
    std::string bytes;
    uLong checksum = 0;
    std::size_t length = 0;
  };
  KERMA_ASSERT(count > 0);
  std::vector<Packed> pieces(count);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < count; ++i) {
    const std::string bytes = piece(i);
    pieces[i] = {deflated(bytes, IGZIP_DEFLATE, i + 1 == count),
                 crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()),
                 bytes.size()};
  }
  std::string file("\x1F\x8B\x08\0\0\0\0\0\x04\x03", 10);
  std::size_t size = file.size() + 8;
  for (const Packed& one : pieces) size += one.bytes.size();
  reserve_huge_pages(file, size);
  uLong checksum = 0, length = 0;
  for (Packed& one : pieces) {
    file += std::exchange(one.bytes, {});
    checksum = crc32_combine(checksum, one.checksum, static_cast<z_off_t>(one.length));
    length += one.length;
  }
  for (const uLong word : {checksum, length}) {
    for (int byte = 0; byte < 4; ++byte) file += static_cast<char>(word >> 8 * byte & 0xFFU);
  }
  return file;
}

}  // namespace kerma
