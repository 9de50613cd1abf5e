# Compiles a target's sources as one file for each folder, which takes half the time. So the files of a folder cannot
# reuse a name, even in an unnamed namespace.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <iostream> <map> <memory>
                            <optional> <set> <span> <vector> <fmt/format.h>)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()
