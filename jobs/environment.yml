# This conda environment provides the compilers and libraries on a machine where you are not root. See docs/building.md.
name: kerma
channels: [conda-forge]
dependencies:
  - cli11
  - cmake>=3.22
  - conda-gcc-specs  # This lets CMake's checks see the same headers as the build.
  - dcmtk
  - fmt
  - gcc=12  # This is the newest version that nvcc 12.0 accepts.
  - gmock
  - gtest
  - gxx=12
  - hdf5>=1.10.7
  - isa-l
  - libarchive
  - libpng
  - libtiff
  - ninja
  - openjpeg>=2.5
  - openmpi
  - openssl
  - pkg-config
  - python>=3.10  # Only the Python package needs this.
  - time
  - xraylib>=4
  - yaml-cpp
  - pugixml
  - zlib
