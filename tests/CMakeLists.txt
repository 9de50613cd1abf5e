find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/fuzz/readers\\.cpp$")
add_executable(kerma_tests ${test_sources} ../src/cli/progress_line.cpp)
target_include_directories(kerma_tests PRIVATE .)
compile_by_folder(kerma_tests ${test_sources})
target_precompile_headers(kerma_tests PRIVATE <gmock/gmock.h>)
target_link_libraries(kerma_tests PRIVATE kerma_static PkgConfig::archive ZLIB::ZLIB GTest::gmock GTest::gtest_main)
# The tests of the command line look for the program beside themselves.
set_target_properties(kerma_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
add_dependencies(kerma_tests kerma)
include(labels.cmake)

if(KERMA_FUZZ)
  file(GLOB fuzzed ../src/io/*.cpp ../src/formats/*.cpp)
  list(FILTER fuzzed EXCLUDE REGEX "/(hdf5_file|nifti_writer|output_files|staged_file)\\.cpp$")
  foreach(name core/cache geometry/geometry physics/material_reader
               geometry/piece geometry/shape_index geometry/solid geometry/voxel_grid phantom/grid_keys
               phantom/icrp_tables phantom/label_table phantom/organs phantom/phantom phantom/skeleton
               physics/material physics/xray_data)
    list(APPEND fuzzed ../src/${name}.cpp)
  endforeach()
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(kerma_fuzz fuzz/readers.cpp ${fuzzed})
  target_compile_options(kerma_fuzz PRIVATE ${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                         ${openjpeg_options})
  target_link_options(kerma_fuzz PRIVATE ${sanitizers})
  target_link_libraries(kerma_fuzz PRIVATE kerma_options fmt::fmt PkgConfig::xraylib ${reader_libraries})
endif()

# ruff, mypy and each file of pytest's are tests too. They run in the Python environment that jobs/build makes.
if(KERMA_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND "${Python_EXECUTABLE}" -m pytest "${file}" WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")
    list(APPEND python_checks Python.${name})
  endforeach()
  file(GLOB scripts CONFIGURE_DEPENDS benchmarks/*.py ../docs/examples/*.py ../jobs/*.py ../src/python/kerma_command/*.py)
  add_test(NAME Python.ruff COMMAND "${Python_EXECUTABLE}" -m ruff check --no-cache docs jobs src tests
           WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")
  add_test(NAME Python.mypy COMMAND "${Python_EXECUTABLE}" -m mypy --config-file "${CMAKE_SOURCE_DIR}/pyproject.toml"
                                    kerma ${scripts} WORKING_DIRECTORY "${CMAKE_BINARY_DIR}/python")
  set_tests_properties(${python_checks} Python.ruff Python.mypy PROPERTIES TIMEOUT 900 LABELS python
    ENVIRONMENT "PYTHONPATH=${CMAKE_BINARY_DIR}/python;KERMA_PROGRAM=$<TARGET_FILE:kerma>")
endif()
