// Exports a phantom as NIfTI images, which other programs can read.
#pragma once

#include "io/output_files.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Returns the table of the labels' names and materials, as the key `table` reads it.
std::string label_table_csv(const PhantomData& phantom);
// Returns the label id of each voxel, with x fastest. The phantom must be of voxels.
std::vector<std::uint16_t> voxel_ids(const PhantomData& phantom);

// Returns the files of an export. STEM.nii.gz holds the label ids and STEM.csv their materials.
// STEM-density.nii.gz is added if each voxel has its own density. STEM.yaml is a phantom file that reads the
// others back.
std::vector<OutputFile> nifti_export(const PhantomData& phantom, const std::filesystem::path& stem,
                                     InputFiles& inputs);

}  // namespace kerma
