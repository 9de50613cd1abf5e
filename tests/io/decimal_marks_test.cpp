// Tests how commas in numbers are handled in the files that are read as a stream.
#include <fmt/format.h>

#include "formats/mesh_files.hpp"
#include "io/input_stream.hpp"
#include "support/image_files.hpp"
#include "support/refusal.hpp"

namespace kerma::test {
namespace {

// Returns the numbers on the first line of a file that holds this text.
std::vector<double> streamed_numbers(const std::string& text) {
  const Scratch folder;
  InputStream file(folder.write_gzipped("a.txt", text));
  file.start_text();
  const std::string line(file.line().value_or(""));
  std::vector<double> numbers;
  for (std::size_t at = 0, end = 0; at < line.size(); at = end + 1) {
    end = std::min(line.find(' ', at), line.size());
    numbers.push_back(file.number(line.substr(at, end - at), "a number"));
  }
  return numbers;
}

TEST(StreamedNumbers, ACommaWithOneMeaningIsRead) {
  EXPECT_EQ(streamed_numbers("1,5 0,125 -1,25 1024,125 1,024e3 1,0625 7"),
            (std::vector{1.5, 0.125, -1.25, 1024.125, 1024.0, 1.0625, 7.0}));
  EXPECT_EQ(streamed_numbers("1,200.5 1.200,5 1,200,000 0.5 1.125"),
            (std::vector{1200.5, 1200.5, 1.2e6, 0.5, 1.125}));
  for (const char* word : {"1,", "1,2,3", "12,34.5", "1234,567.5", ",", "1.5,000"})
    EXPECT_REFUSED(streamed_numbers(word), "expected a number") << word;
}

TEST(StreamedNumbers, OnlyTheRestOfTheFileSettlesOneWithTwo) {
  EXPECT_EQ(streamed_numbers("1,125 -12,500\n3\n0,5 # version 1.5"), (std::vector{1.125, -12.5}));
  EXPECT_EQ(streamed_numbers("1,125\n1,200.5"), (std::vector{1125.0}));
  for (const char* rest : {"", "2,048 7", "0.5", "0.5 0,5", "# 0,5"})
    EXPECT_REFUSED(streamed_numbers(fmt::format("1,024\n{}", rest)), "a.txt:1: in '1,024' the comma") << rest;
  EXPECT_REFUSED(streamed_numbers("1.024 0,5"), "in '1.024' the point");
}

TEST(StreamedNumbers, EveryFormatRefusesAnAmbiguousCommaByName) {
  const Scratch folder;
  folder.write("t.csv", water_table(1));
  const auto mass_g = [&](const std::string& name, const std::string& text) {
    folder.write(name, text);
    return mass_of(load_phantom(fmt::format("file: {}\ntable: t.csv", name), folder.path()), "tissue 1");
  };
  const auto vox = [](const char* size) {
    return fmt::format("[SECTION VOXELS HEADER v.2008-04-13]\n1 1 1\n{} 1 1\n1\n2\n0\n[END OF VXH]\n1 1\n",
                       size);
  };
  EXPECT_REFUSED(mass_g("a.vox", vox("1,024")), "a.vox:3: in '1,024'");
  EXPECT_DOUBLE_EQ(mass_g("a.vox", vox("1,5")), 1.5);
  EXPECT_REFUSED(mass_g("a.egsphant", "1\nM\n0.25\n1 1 1\n0 1,024\n0 1\n0 1\n1\n1\n"), "in '1,024'");
  EXPECT_REFUSED(mass_g("a.egsphant", "1\nM\n0.25\n1,024 1 1\n0 1\n"), "in '1,024'");
  EXPECT_DOUBLE_EQ(mass_g("a.egsphant", "1\nM\n0,25\n0,25\n1 1 1\n0 1,125\n0 1\n0 1\n1\n1\n"), 1.125);
  // The voxel data after a MetaImage header must not affect the choice of decimal mark, even if its bytes
  // look like numbers.
  const auto mha = [](const char* spacing, const char* data) {
    return fmt::format(
        "DimSize = 3 1 1\nElementSpacing={}\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n{}", spacing,
        data);
  };
  EXPECT_REFUSED(mass_g("a.mha", mha("1,024 1 1", "0,5")), "in '1,024'");
  EXPECT_NEAR(mass_g("a.mha", mha("2,5 1,125 1", "\1\1\1")), 3 * 2.5 * 1.125e-3, 1e-12);
  EXPECT_REFUSED(mass_g("a.i",
                        "title\n1 0 -1 2 -3 4 -5 6 lat=1 u=9 fill=0:0 0:0 0:0 1\n\n1 px 1,024\n2 px 0\n"
                        "3 py 1\n4 py 0\n5 pz 1\n6 pz 0\n\n"),
                 "'1,024' is not a number");
  EXPECT_REFUSED(read_timos_mesh(folder.write("a.mesh", "4\n1\n0 0 0\n1,024 0 0\n0 1 0\n0 0 1\n1 2 3 4 1\n")),
                 "a.mesh:4: in '1,024'");
}

}  // namespace
}  // namespace kerma::test
