// Declares one reader for each format of voxel phantom that other programs write. Every reader records its
// files in `inputs`, and throws InputError for a file that it cannot read.
#pragma once

#include "formats/image.hpp"
#include "io/yaml.hpp"

namespace kerma {

// Reads a NIfTI-1 or NIfTI-2 image that is in one file. If `holds` is not given, the image is taken for
// labels if its header says so or lists the names of labels, and otherwise for a CT.
Image read_nifti(const std::filesystem::path& path, std::optional<Holds> holds, InputFiles& inputs);

// Returns the labels' names by id from a NIfTI header's extension, where TotalSegmentator writes entries such
// as <Label Key="1" ...><![CDATA[spleen]]></Label>.
std::map<std::uint32_t, std::string> nifti_label_names(std::string_view xml);

// Reads a MetaImage, which is either a .mha file or a .mhd header with one file of data.
Image read_metaimage(const std::filesystem::path& path, Holds holds, InputFiles& inputs);

// Reads a NRRD image, which is either a .nrrd file or a .nhdr header with one file of data.
Image read_nrrd(const std::filesystem::path& path, Holds holds, InputFiles& inputs);

// A SeriesChoice is a SeriesNumber. If several series share it, a letter from a to z says which is meant.
struct SeriesChoice {
  std::uint64_t number = 0;
  char letter = 0;
};

struct DicomCt {
  Image image;
  std::string frame_of_reference_uid;  // This is used only to check that labels belong to the CT.
};

// Reads the CT slices in a folder, an archive or an enhanced CT image. If they belong to several series,
// `choice` must give one.
DicomCt read_dicom(const std::filesystem::path& path, const std::optional<SeriesChoice>& choice,
                   InputFiles& inputs);

// Reads the .vox format of penEasy 2008, which MC-GPU uses too. The labels are the materials' numbers.
Image read_vox(const std::filesystem::path& path, InputFiles& inputs);

// An .egsphant file calls its materials media, and writes each voxel's medium as one character. It writes the
// numbers above 9 either as A-Z and a-z, or as the characters that follow 9 in ASCII.
enum class MediumCodes { kAlphanumeric, kAscii };

// Reads EGSnrc's .egsphant format. The labels are the numbers of the file's materials. If `codes` is not
// given, the coding is inferred from the characters in the file.
Image read_egsphant(const std::filesystem::path& path, std::optional<MediumCodes> codes, InputFiles& inputs);

// Reads the one rectangular lattice of an MCNP(X) deck. The labels are the lattice's universes.
Image read_mcnp_lattice(const std::filesystem::path& path, InputFiles& inputs);

// Reads the organ ids of an ICRP voxel phantom, stored as text or as bytes. The file's name says which
// phantom it is, and so gives its grid. The keys `shape` and `voxel_mm` in `keys` override that grid.
Image read_icrp_array(const std::filesystem::path& path, Node keys, InputFiles& inputs);

// Returns the name of the ICRP phantom that is a word of the file's name, such as AM or 05F, or an empty text
// if there is none.
std::string icrp_phantom_named_by(const std::filesystem::path& path, InputFiles& inputs);

// Looks for ICRP's table PREFIX_organs.dat beside an ICRP array. Returns the path up to and including PREFIX,
// or nothing if there is no such table.
std::optional<std::filesystem::path> icrp_prefix_beside(const std::filesystem::path& path,
                                                        InputFiles& inputs);

}  // namespace kerma
