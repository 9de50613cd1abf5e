// Runs the real program, alone or under the real mpirun.
#pragma once

#include <string>

#include "support/scratch.hpp"

namespace kerma::test {

struct Outcome {
  int status = 0;  // 124 if it hung.
  std::string out, err;

  // How many lines of kerma's own report an error.
  int error_lines() const;
};

// The program's path, quoted for the shell.
std::string program();

// A command that starts this many ranks, however few the cores.
std::string mpirun(int ranks);

// Runs a shell command in the folder.
Outcome shell(const Scratch& folder, const std::string& command);

// Runs kerma in the folder: directly if ranks is 0.
Outcome kerma(const Scratch& folder, const std::string& arguments, int ranks = 0);

// The most memory that kerma held with these arguments, in kB.
double peak_kb(const Scratch& folder, const std::string& arguments);

// A helical scan of a water cylinder that holds a rod of bone. It has 3.5 rotations and takes a moment.
inline constexpr const char* kSmallScan = R"(
phantom:
  voxel_mm: 4
  materials:
    water: {density_g_cm3: 1, formula: H2O}
    bone: Bone, Cortical (ICRP)
  shapes:
    - {name: body, material: water, cylinder: {centre_mm: [0, 0, 0], radius_mm: 80, length_mm: 160}}
    - {name: rod, material: bone, cylinder: {centre_mm: [40, 0, 0], radius_mm: 12, length_mm: 100}}
scanner: lightspeed16
scan: {mode: helical, kvp: 120, bowtie: head, collimation_mm: 20, pitch: 1, range: [-35, 35]}
dose: {absolute: false}
run: {histories: 100003, seed: 7}
)";

}  // namespace kerma::test
