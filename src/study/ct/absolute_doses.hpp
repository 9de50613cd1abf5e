// Converts doses for each photon into mGy, by means of the scanner's calibration or the scan's CTDIvol. It
// also finds the quantities that follow from the scan's output: the dose-length product (DLP), the
// size-specific dose estimate (SSDE) and the effective dose in mSv.
#pragma once

#include "study/ct/beam_output.hpp"

namespace kerma::ct {

// Returns the ratio of SSDE to CTDIvol. It uses the exponential fits of AAPM Report 204, or that of AAPM
// Report 293 for a head whose CTDIvol refers to the 16 cm phantom.
double ssde_factor(double water_equivalent_diameter_mm, int ctdi_phantom_cm, bool head);

// Adds the absolute doses to a result. Every rank must call this, because it simulates the CTDI phantoms that
// it needs. It adds nothing if `scan` is null, if `dose.absolute` is false, or if the scan has no
// calibration, CTDI phantom or dose-area product.
void add_absolute_doses(const Subject& subject, const Scan* scan, const RunContext& context,
                        ResultData& result, InputFiles& inputs);

// Adds the absolute doses to a result without simulating anything itself.
void add_absolute_doses(const Subject& subject, const Scan& scan, const BeamOutput& beam, ResultData& result);

struct ScanOutput {
  Estimate photons;  // These are the photons of the whole scan.
  double ctdivol_mGy = 0;
};

// Returns the output of a scan that has a CTDI phantom, and either a CTDIvol or an mAs and a calibration.
ScanOutput photons_and_ctdivol(const Scan& scan, const BeamOutput& beam);

// Adds the absolute doses to the result of several scans, which together have this many photons.
void add_doses_of_photons(Estimate photons, ResultData& result);

}  // namespace kerma::ct
