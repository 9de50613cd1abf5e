// From dose for each photon to mGy, through the scanner's calibration or the scan's CTDIvol.
#pragma once

#include "study/ct/ctdi.hpp"

namespace kerma::ct {

// Photons that leave the filters for each mAs. `ctdiw` gives the simulated CTDIw in a phantom of that size.
Estimate photons_per_mAs(const FanBeam& beam, const Calibration& calibration,
                         const std::function<Estimate(int)>& ctdiw);

// SSDE / CTDIvol, by AAPM Report 204, or by Report 293 for a head in the 16 cm phantom.
double ssde_factor(double water_equivalent_diameter_mm, int ctdi_phantom_cm, bool head);

// Simulates the CTDI phantoms that this needs. It does nothing if the scan has neither a calibration nor a
// CTDI phantom.
void add_absolute_doses(const Subject& subject, const Scan* scan, const Simulator& simulator, Result& result,
                        InputFiles& inputs, CtdiwCache& cache);

}  // namespace kerma::ct
