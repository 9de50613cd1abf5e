// Physical constants and conversions of units. Inside the program, lengths are in mm, energies in keV,
// densities in g/cm3 and angles in radians. The constants are those of CODATA 2018.
#pragma once

namespace kerma {

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kElectronMassKeV = 510.99895;
inline constexpr double kPlanckKeVAngstrom = 12.39841984;  // This is h c.
inline constexpr double kFineStructure = 7.2973525693e-3;  // It is also the atomic unit of momentum, in mc.
inline constexpr double kEvPerKeV = 1e3;
inline constexpr double kMilliPerPico = 1e-9;
inline constexpr double kMmPerCm = 10;
inline constexpr double kMm3PerCm3 = 1e3;
inline constexpr double kPicograyPerEvPerGram = 1.602176634e-4;

// Photons are transported between these energies.
inline constexpr double kMinEnergyKeV = 1;
inline constexpr double kMaxEnergyKeV = 20000;
// This is the energy of an electron and a positron at rest, and so the threshold of pair production.
inline constexpr double kPairKeV = 2 * kElectronMassKeV;

constexpr double radians(double degrees) { return degrees * (kPi / 180); }
constexpr double degrees(double radians) { return radians * (180 / kPi); }

}  // namespace kerma
