# Chooses the libraries of a build that jobs/wheel packs together with everything that it needs.
#
# Debian's shared HDF5 needs libcurl and some twenty libraries for networks, and its shared libtiff needs libjbig, which
# is under the GPL. kerma uses neither, and the linker leaves them out if it is given the static HDF5 and libtiff.
# The static libarchive likewise spares the wheel what only writing archives needs.
find_library(STATIC_HDF5_LIBRARY NAMES libhdf5_serial.a libhdf5.a REQUIRED)
find_library(STATIC_TIFF_LIBRARY libtiff.a REQUIRED)
find_library(STATIC_ARCHIVE_LIBRARY libarchive.a REQUIRED)

# Those static libraries were compiled for programs, where stdout and stderr lie at a fixed distance from the code. A
# shared library must therefore give them copies of its own. libarchive also calls arc4random_buf, which is replaced
# because the C library of Ubuntu 22.04 lacks it.
file(CONFIGURE OUTPUT generated/static_support.c CONTENT [[
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
void __wrap_arc4random_buf(void *bytes, size_t count) {
  if (getrandom(bytes, count, 0) != (ssize_t)count) abort();
}
extern FILE *__real_stdout, *__real_stderr;
__attribute__((visibility("hidden"))) FILE *__wrap_stdout, *__wrap_stderr;
__attribute__((constructor(101))) static void copy_streams(void) {
  __wrap_stdout = __real_stdout;
  __wrap_stderr = __real_stderr;
}
]])
add_library(kerma_static_support STATIC "${CMAKE_BINARY_DIR}/generated/static_support.c")
set(for_static_libraries kerma_static_support -Wl,--wrap=stdout,--wrap=stderr,--wrap=arc4random_buf -Wl,--exclude-libs,ALL)

add_library(kerma_static_hdf5 INTERFACE)
target_include_directories(kerma_static_hdf5 SYSTEM INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(kerma_static_hdf5 INTERFACE "${STATIC_HDF5_LIBRARY}" sz ZLIB::ZLIB ${for_static_libraries})
set(hdf5_library kerma_static_hdf5)

# kerma only writes TIFF, without compression. libtiff's list of codecs would still bring in all their libraries, so
# these codecs' names are bound to the one that does nothing. Other parts of libtiff need the one for JPEG.
set(codecs JBIG LERC LZMA WebP ZIP ZSTD)
list(TRANSFORM codecs REPLACE .+ -Wl,--defsym=TIFFInit\\0=TIFFInitDumpMode)
add_library(kerma_static_tiff INTERFACE)
target_link_libraries(kerma_static_tiff INTERFACE ${codecs} "${STATIC_TIFF_LIBRARY}" jpeg ZLIB::ZLIB ${for_static_libraries})
set(tiff_library kerma_static_tiff)

add_library(kerma_static_archive INTERFACE)
target_link_libraries(kerma_static_archive INTERFACE "${STATIC_ARCHIVE_LIBRARY}" bz2 lz4 lzma nettle zstd ZLIB::ZLIB
                      ${for_static_libraries})
list(TRANSFORM reader_libraries REPLACE PkgConfig::archive kerma_static_archive)

file(GLOB dicom_dictionary /usr/share/libdcmtk*/dicom.dic)
list(GET dicom_dictionary -1 dicom_dictionary)
install(FILES "${dicom_dictionary}" DESTINATION lib)
