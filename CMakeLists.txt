cmake_minimum_required(VERSION 3.22)
project(kerma VERSION 0.1.0 LANGUAGES C CXX)

option(KERMA_TESTS "Build the tests" ON)
option(KERMA_PYTHON "Build the Python package; needs nanobind in the Python that CMake finds" OFF)
option(KERMA_SELF_CONTAINED "Link as jobs/wheel needs, so that the libraries can travel with kerma" OFF)
option(KERMA_FUZZ "Build the fuzzer of the phantom readers; needs Clang" OFF)
option(KERMA_WERROR "Treat warnings as errors" OFF)
option(KERMA_CHECKS "Check every index and precondition, in the GPU's kernels too" OFF)
option(KERMA_FAST_COMPILE "Compile each folder as one file, and optimise less where speed does not matter" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(cmake/cuda.cmake)
include(cmake/mpi.cmake)
include(cmake/layers.cmake)
include(cmake/by_folder.cmake)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(Iconv REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal>=2.30)
pkg_check_modules(openjpeg REQUIRED libopenjp2>=2.5)
pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(xraylib REQUIRED IMPORTED_TARGET libxrl)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
find_path(DCMTK_INCLUDE_DIR dcmtk/dcmdata/dcfilefo.h REQUIRED)
foreach(part dcmjpeg dcmjpls dcmdata oflog ofstd)
  find_library(DCMTK_${part}_LIBRARY ${part} REQUIRED)
  list(APPEND dcmtk_libraries "${DCMTK_${part}_LIBRARY}")
endforeach()
set(reader_libraries Iconv::Iconv OpenSSL::Crypto PkgConfig::archive PkgConfig::isal PkgConfig::pugixml PkgConfig::yaml
                     ZLIB::ZLIB ${dcmtk_libraries} ${openjpeg_LINK_LIBRARIES})
find_package(TIFF 4.5 REQUIRED)
set(hdf5_library HDF5::HDF5)
set(tiff_library TIFF::TIFF)
if(KERMA_SELF_CONTAINED)
  include(cmake/self_contained.cmake)
endif()

# Contraction into fused multiply-adds would make host results depend on the processor.
add_library(kerma_options INTERFACE)
target_include_directories(kerma_options INTERFACE src . "${CMAKE_BINARY_DIR}/generated")
target_include_directories(kerma_options SYSTEM INTERFACE "${DCMTK_INCLUDE_DIR}")
target_compile_definitions(kerma_options INTERFACE KERMA_SOURCE_DIR="${CMAKE_SOURCE_DIR}")
target_compile_options(kerma_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-semantic-interposition;-fno-math-errno;-fno-trapping-math;-Wall;-Wextra;-Wconversion;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;-lineinfo;-Xcompiler=-Wall,-Wextra>")
# GCC takes a reference into a YAML tree, got through a temporary handle, for one into the handle.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(kerma_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>")
endif()
if(KERMA_CHECKS)
  target_compile_definitions(kerma_options INTERFACE KERMA_CHECKS "$<$<COMPILE_LANGUAGE:CXX>:_GLIBCXX_ASSERTIONS>")
endif()
if(KERMA_WERROR)
  target_compile_options(kerma_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

# Each layer below the back ends is a target that depends on the one before it.
set(lower_layer kerma_options)
foreach(layer base model engine studies library)
  list(TRANSFORM KERMA_${layer}_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(kerma_${layer} OBJECT ${sources})
  target_link_libraries(kerma_${layer} PUBLIC ${lower_layer})
  compile_by_folder(kerma_${layer} ${sources})
  set(lower_layer kerma_${layer})
  list(APPEND layers kerma_${layer})
endforeach()
target_link_libraries(kerma_base PUBLIC fmt::fmt OpenMP::OpenMP_CXX PRIVATE ${hdf5_library} ${reader_libraries} ${CMAKE_DL_LIBS})
target_link_libraries(kerma_model PUBLIC PkgConfig::xraylib PRIVATE ${reader_libraries})
target_link_libraries(kerma_engine PRIVATE PNG::PNG ${tiff_library})

# Each back end is optional, and has a stand-in that says so.
if(KERMA_WITH_CUDA)
  file(GLOB gpu_sources CONFIGURE_DEPENDS gpu/*.cu)
  add_library(kerma_gpu OBJECT ${gpu_sources})
else()
  add_library(kerma_gpu OBJECT gpu/without_cuda.cpp)
endif()
target_link_libraries(kerma_gpu PRIVATE kerma_options)
if(KERMA_WITH_MPI)
  add_library(kerma_mpi OBJECT mpi/launch.cpp mpi/mpi_communicator.cpp)
  target_link_libraries(kerma_mpi PRIVATE MPI::MPI_CXX)
else()
  add_library(kerma_mpi OBJECT mpi/launch.cpp mpi/without_mpi.cpp)
endif()
target_link_libraries(kerma_mpi PRIVATE kerma_options fmt::fmt)

# The program and the tests link the whole library statically. Other programs use the shared one.
add_library(kerma_static STATIC)
target_link_libraries(kerma_static PUBLIC ${layers} kerma_gpu kerma_mpi)
add_library(kerma_shared SHARED)
target_link_libraries(kerma_shared PRIVATE ${layers} kerma_gpu kerma_mpi)
target_compile_features(kerma_shared INTERFACE cxx_std_20)
set_target_properties(kerma_shared PROPERTIES OUTPUT_NAME kerma EXPORT_NAME kerma)
if(NOT SKBUILD)  # A wheel cannot hold the symbolic link that comes with a version.
  set_target_properties(kerma_shared PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

# Only one file uses OpenJPEG, whose header lies in a folder of its own.
list(TRANSFORM openjpeg_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE openjpeg_options)
set_source_files_properties(src/formats/jpeg2000.cpp PROPERTIES
  COMPILE_OPTIONS "${openjpeg_options}" SKIP_UNITY_BUILD_INCLUSION ON)

# A loop over photons is vectorised only once the switches of the physics have been hoisted out of it. GCC's
# elimination of partial redundancies keeps the loop of Compton energies from being vectorised at all. These
# options are lost if the header of intrinsics follows a precompiled one.
set_source_files_properties(src/study/ct/on_cpu.cpp src/study/projection/on_cpu.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:--param=max-unswitch-insns=1000;-fno-tree-pre>"
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

add_custom_target(kerma_version
  COMMAND "${CMAKE_COMMAND}" -DVERSION=${PROJECT_VERSION} "-DSOURCE_DIR=${CMAKE_SOURCE_DIR}"
          "-DOUTPUT=${CMAKE_BINARY_DIR}/generated/version.hpp" -P "${CMAKE_SOURCE_DIR}/cmake/version.cmake"
  BYPRODUCTS "${CMAKE_BINARY_DIR}/generated/version.hpp" VERBATIM)
add_dependencies(kerma_library kerma_version)
# This file changes with every source, and should not make its whole folder be compiled again.
set_source_files_properties(src/run/build_facts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(kerma ${cli_sources})
compile_by_folder(kerma ${cli_sources})
if(SKBUILD)  # In a wheel, the program and the Python module share one copy of the library.
  target_link_libraries(kerma PRIVATE kerma_shared kerma_options fmt::fmt CLI11::CLI11)
else()
  target_link_libraries(kerma PRIVATE kerma_static CLI11::CLI11)
endif()
add_dependencies(kerma kerma_shared)  # Whoever has built the program can then install everything.

set(build_options "${CMAKE_BUILD_TYPE}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, HDF5 ${HDF5_VERSION}")
if(KERMA_CHECKS)
  string(APPEND build_options ", with checks")
endif()
if(NOT KERMA_WITH_MPI)
  string(APPEND build_options ", no MPI")
endif()
set(gpu_options "no CUDA")
if(KERMA_WITH_CUDA)
  string(REPLACE ";" " " gpu_options "CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
endif()
file(CONFIGURE OUTPUT generated/build_options.hpp CONTENT "#pragma once
namespace kerma {
inline constexpr const char* kBuildOptions = \"@build_options@, xraylib @xraylib_VERSION@, @gpu_options@\";
}
" @ONLY)
include(cmake/install.cmake)
if(KERMA_PYTHON)
  include(cmake/python.cmake)
endif()

if(KERMA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
