// Reads the fluence-to-dose response functions of red marrow and endosteum. The built-in functions are those
// of ICRP Publication 116.
#pragma once

#include <filesystem>
#include <map>

#include "io/input_files.hpp"
#include "physics/response_function.hpp"

namespace kerma {

using ResponsesBySite = std::map<std::uint32_t, SkeletalResponse>;

// Reads a file of response functions, and returns them by the bone site's id in ICRP 110. A file without
// sites gives one entry, for site 0.
ResponsesBySite read_skeletal_responses(const std::filesystem::path& path, InputFiles& inputs);

// Returns the built-in functions for the skeleton as a whole.
SkeletalResponse average_skeletal_response(InputFiles& inputs);

// Returns the built-in functions for each bone site, and the skeleton's average for site 0. The average is
// also used above the highest energy of a site's table, and for a child's red marrow at a site where adults
// have none.
ResponsesBySite skeletal_responses_by_site(InputFiles& inputs);

}  // namespace kerma
