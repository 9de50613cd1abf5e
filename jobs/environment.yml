# The compilers and libraries, for a machine where you are not root. See docs/building.md.
name: kerma
channels: [conda-forge]
dependencies:
  - cli11
  - cmake>=3.22
  - dcmtk
  - fmt
  - gcc
  - gmock
  - gtest
  - gxx
  - hdf5>=1.10.7
  - libpng
  - libtiff
  - ninja
  - openmpi
  - openssl
  - pkg-config
  - time
  - xraylib>=4
  - yaml-cpp
  - zlib
