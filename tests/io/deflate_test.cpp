// What kerma compresses must be read back by zlib, which is what other programs use.
#include "io/deflate.hpp"

#include <gtest/gtest.h>
#include <zlib.h>

#include "core/random.hpp"
#include "support/program.hpp"

namespace kerma::test {
namespace {

// Returns pieces that are empty, all alike, and impossible to compress.
std::vector<std::string> awkward_pieces() {
  Random random({3}, 0);
  std::string noise(300'001, '\0');
  for (char& byte : noise) byte = static_cast<char>(random.bits());
  return {"header", std::string(1 << 20, '\0'), noise, "", std::string(70'000, '\xFF'), "x", noise};
}

TEST(Deflate, MakesStreamsThatZlibReads) {
  for (const std::string& piece : awkward_pieces()) {
    const std::string packed = zlib_stream(piece);
    std::string found(piece.size() + 1, '\0');
    uLongf size = found.size();
    ASSERT_EQ(uncompress(reinterpret_cast<Bytef*>(found.data()), &size,
                         reinterpret_cast<const Bytef*>(packed.data()), packed.size()),
              Z_OK);
    EXPECT_TRUE(found.substr(0, size) == piece) << piece.size();
  }
}

TEST(Deflate, JoinsPiecesIntoAFileThatGzipReads) {
  const Scratch folder;
  const std::vector<std::string> pieces = awkward_pieces();
  std::string whole;
  for (std::size_t count = 1; count <= pieces.size(); ++count) {
    whole += pieces[count - 1];
    folder.write("a.gz", gzip_file(count, [&](std::size_t i) { return pieces[i]; }));
    ASSERT_EQ(shell(folder, "gzip -df a.gz").status, 0) << count;
    EXPECT_TRUE(folder.read("a") == whole) << count;
  }
}

}  // namespace
}  // namespace kerma::test
