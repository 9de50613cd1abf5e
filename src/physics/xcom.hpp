// Provides the cross sections of photons above the range of xraylib, from NIST's XCOM.
#pragma once

#include "physics/xray_data.hpp"

namespace kerma::xray {

// The energy must lie between kLastXraylibKeV and kMaxEnergyKeV.
CrossSections xcom_cross_sections(int z, double energy_keV);

}  // namespace kerma::xray
