// Runs every kerma command that the manual shows, with few histories and small stand-ins for the user's
// files.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <utility>

#include "io/text.hpp"
#include "io/text_table.hpp"
#include "support/image_files.hpp"
#include "support/program.hpp"
#include "support/shared_data.hpp"

namespace kerma::test {
namespace {

std::string manual_page(const std::string& name) {
  return read_text_file(fmt::format("{}/{}", KERMA_SOURCE_DIR, name));
}

// Returns the lines of a page's code blocks that call kerma, without those that only show a command's syntax.
std::string commands_in(const std::string& page) {
  std::string commands;
  bool fenced = false, continued = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) fenced = line == "```sh";
    const std::string_view text = trimmed(line);
    const bool is_call = text.starts_with("kerma ") || text.starts_with("build/kerma ") ||
                         text.starts_with("mpirun ") || text.starts_with("mcnp6 ") ||
                         text.starts_with("eval ") || text.starts_with("tests/benchmarks/") ||
                         text.starts_with("compute-sanitizer ");
    if (!continued &&
        !(is_call && (fenced || line.starts_with("    ")) && text.find(" [--") == std::string_view::npos))
      continue;
    continued = text.ends_with('\\');
    commands += fmt::format("{}\n", text);
  }
  return commands;
}

std::vector<std::string> pages_with_commands() {
  std::vector<std::string> pages = {"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(KERMA_SOURCE_DIR "/docs")) {
    const std::string name = fmt::format("docs/{}", entry.path().filename().string());
    if (name.ends_with(".md") && !commands_in(manual_page(name)).empty()) pages.push_back(name);
  }
  std::ranges::sort(pages);
  return pages;
}

// This script wraps kerma so that each command runs few histories. It also makes a stand-in for MCNP, which
// copies kerma's doses.
constexpr const char* kStandIns = R"sh(
mkdir build jobs protocols
cat >build/kerma <<'END'
#!/bin/bash
words=()
while (($#)); do if [[ $1 == --histories || $1 == --backend ]]; then shift; else words+=("$1"); fi; shift; done
case "${words[*]} " in
  'run '*slab-lattice*) words+=(--histories 2e3) ;;
  'run '* | 'bench '* | 'scanner ctdi '* | 'scanner fit '* | 'validate '*) words+=(--histories 2e4) ;;
  'exams '*) words+=(--histories 2e3) ;;
  'db build '*) words+=(--histories 2e3) ;;
  'sweep submit '*--dry-run*) ;;
  'sweep submit '*) words+=(--dry-run) ;;
esac
exec "$REAL" "${words[@]}"
END
chmod +x build/kerma
PATH=$PWD/build:$PATH
export XDG_CONFIG_HOME=$PWD/config
compute-sanitizer() { "$@"; }
mcnp6() { cp results/chest/organs.csv chest.m; }
for name in chest abdomen abdomen-pelvis; do
  sed '/mas_per_rotation/d; s/^phantom: .*/phantom: am.yaml/' "$SOURCE/protocols/$name.yaml" >protocols/$name.yaml
  echo 'dose: {absolute: false}' >>protocols/$name.yaml
done
echo '{built_in: adult-male, voxel_mm: 7}' | tee am.yaml >protocols/am.yaml
echo '{built_in: adult-female, voxel_mm: 7}' >af.yaml
cp "$SOURCE/jobs/family.yaml" jobs
sed 's/: adults/: [adult-male, adult-male-107kg]/; s/\[80.*/120/; s/\[head, body\]/body/' "$SOURCE/jobs/database.yaml" >jobs/database.yaml
head -n 2 "$SOURCE/jobs/exams.csv" >jobs/exams.csv
head -n 5 "$SOURCE/jobs/events.csv" >jobs/events.csv
)sh";

class Manual : public testing::TestWithParam<std::string> {
 protected:
  // Writes out the files that a page shows. A code block is a file if the paragraph before it names one.
  void write_files_of(const std::string& page) {
    std::string name, contents;
    bool within = false;
    for (const std::string_view line : split(page, '\n')) {
      if (line.starts_with("```")) {
        if (within && !name.empty()) folder.write(std::exchange(name, ""), contents);
        within = !within;
        contents.clear();
        if (line == "```python") name = "read.py";
        if (line == "```sh") name.clear();
      } else if (within) {
        contents += fmt::format("{}\n", line == "run: {histories: 1e7}" ? "run: {histories: 1e5}" : line);
      } else if (const std::vector<std::string_view> parts = split(line, '`'); parts.size() == 3) {
        name = parts[1];
      }
    }
  }

  void write_a_ct() {
    Stored ct = {{6, 6, 12}, {{{40, 0, 0}, {0, 40, 0}, {0, 0, 20}}}, {-100, -100, 0}, {}};
    Stored labels = ct;
    for (int i = 0; i < 432; ++i) {
      ct.values.push_back(i % 6 == 0 ? -1000 : 30);
      labels.values.push_back(i % 36 != 14 ? 0 : i / 36 == 8 ? 1 : i / 36 == 4 ? 2 : 0);
    }
    std::filesystem::create_directory(folder / "dicom");
    for (std::uint32_t z = 0; z < 12; ++z)
      folder.write(fmt::format("dicom/{}", z),
                   dicom_file(ct, z, {{0x0020000D, "1.2.3.4"}, {0x00200052, "1.2.3.5"}}));
    folder.write_gzipped(
        "segments.nii.gz",
        nifti_file(
            labels,
            {false, false,
             R"(<Label Key="1"><![CDATA[liver]]></Label><Label Key="2"><![CDATA[kidney_left]]></Label>)"}));
  }

  // Returns the shell commands that create the other files that a reader of the page would already have.
  std::string prepare(const std::string& name, const std::string& page) {
    folder.write("scan.yaml", kSmallScan);
    write_a_ct();
    if (name == "docs/tutorial.md") write_files_of(page);
    if (name == "docs/derive.md")
      return "kerma phantom import am.yaml --out am-base.h5 && mv am-base.h5 AM.dat";
    if (name == "docs/performance.md") {
      folder.write("MC-GPU_v1.3.x", "#!/bin/sh\necho 'Speed [x-rays/s]: 1000'\n");
      folder.write("mpirun", "#!/bin/sh\nshift 4; exec \"$@\"\n");
      return "chmod +x MC-GPU_v1.3.x mpirun; mv mpirun build; ln -s \"$SOURCE/tests\"; cp scan.yaml "
             "tg195-case5.yaml";
    }
    if (name == "docs/validation.md") return fmt::format("ln -s '{}' reference", shared_path("").string());
    if (name == "docs/commissioning.md") {
      folder.write("room2.yaml",
                   "{source_to_isocentre_mm: 541, fan_angle_deg: 55, hvl: hvl.csv, profile: profile.csv, "
                   "ctdi: ctdi.csv}");
      folder.write("hvl.csv", "kvp,bowtie,hvl_mm_al\n120,body,8\n");
      folder.write("profile.csv",
                   "kvp,bowtie,offset_mm,air_kerma\n120,body,0,1\n120,body,100,0.6\n120,body,200,0.15\n");
      folder.write("ctdi.csv", "kvp,bowtie,collimation_mm,ctdi_air_mGy_per_100mAs\n120,body,20,25\n");
    }
    if (name != "docs/compare.md") return "";
    folder.write("mctal",
                 "mcnp 5 01/01/20 00:00:00 2 1000 1\n title\nntal 1\n 6\ntally 6 2 0\nf 1\n 3\nd 1\nu 0\ns "
                 "0\nm 0\nc 0\ne 0\nt 0\nvals\n 1.0E-06 0.03\ntfc 0 1\n");
    folder.write("cells.csv", "cell,organ\n3,liver\n");
    folder.write("beams.csv",
                 "phantom,energy_keV,organ,icrp110_ids,dose_pGy_per_photon\nAM,50,head,1 2,1e-6\n");
    return "kerma run protocols/chest.yaml && cp -r results/chest results/am-ap";
  }

  Scratch folder;
};

TEST_P(Manual, CommandsRun) {
  if (GetParam() == "docs/validation.md") {
    SKIP_WITHOUT_SHARED("tg195");
  }
  const std::string page = manual_page(GetParam());
  folder.write("page.sh", fmt::format("set -e\nexport REAL={} SOURCE='{}'\nmpirun() {{ shift 2; command {} "
                                      "\"$@\"; }}\n{}\n{}\nset -x\n{}",
                                      program(), KERMA_SOURCE_DIR, mpirun(2), kStandIns,
                                      prepare(GetParam(), page), commands_in(page)));
  const Outcome outcome = shell(folder, "bash page.sh");
  ASSERT_EQ(outcome.status, 0) << outcome.err << outcome.out;
  if (GetParam() != "docs/tutorial.md" ||
      shell(folder, "/usr/bin/python3 -c 'import h5py, pandas'").status != 0)
    return;
  const Outcome python = shell(folder, "/usr/bin/python3 read.py");
  ASSERT_EQ(python.status, 0) << python.err;
  const std::vector<std::string_view> printed = words(python.out);
  EXPECT_NEAR(parse_number(printed.end()[-2]).value_or(0) / parse_number(printed.back()).value_or(0), 1, 0.1)
      << python.out;
}

INSTANTIATE_TEST_SUITE_P(, Manual, testing::ValuesIn(pages_with_commands()), [](const auto& page) {
  return name_key(std::filesystem::path(page.param).stem().string());
});

}  // namespace
}  // namespace kerma::test
