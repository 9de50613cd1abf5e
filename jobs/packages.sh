# shellcheck shell=bash
# Defines the shell functions that install what the build needs.

# Installs those of these Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "kerma: this system has no apt; assuming that the libraries in docs/building.md are installed" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "kerma: ask for these packages to be installed, or see docs/building.md: ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs the compiler and the libraries that every build needs.
install_build_packages() {
  install_packages g++ cmake make ninja-build pkg-config libarchive-dev libcli11-dev libdcmtk-dev libfmt-dev libhdf5-dev \
    libisal-dev libopenjp2-7-dev libpng-dev libpugixml-dev libssl-dev libtiff-dev libxrl-dev libyaml-cpp-dev zlib1g-dev
}

# Makes a Python environment in the folder $1, and installs the packages that the remaining arguments name.
install_python_packages() {
  local folder=$1
  shift
  install_packages python3-venv ca-certificates &&
    { [[ -x $folder/bin/pip ]] || python3 -m venv "$folder"; } &&
    "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# Points CUDACXX at nvcc 12 or later, installing NVIDIA's own wheels under the folder $1 if there is none.
# Debian 12's nvcc is too old for C++20.
provide_nvcc() {
  local candidate toolkit
  for candidate in "${CUDACXX:-}" "${CUDA_HOME:-}/bin/nvcc" nvcc /usr/local/cuda/bin/nvcc \
    "$1"/cuda/lib/python*/site-packages/nvidia/cu13/bin/nvcc; do
    if [[ $("$candidate" --version 2>/dev/null) =~ release\ (1[2-9]|[2-9][0-9])\. ]]; then
      CUDACXX=$(command -v "$candidate")
      export CUDACXX
      return
    fi
  done
  echo "Installing the CUDA compiler in $1/cuda"
  install_python_packages "$1/cuda" nvidia-{cuda-nvcc,cuda-crt,cuda-runtime,cuda-cccl,nvvm}'==13.0.*' || return
  toolkit=$(echo "$1"/cuda/lib/python*/site-packages/nvidia/cu13)
  ln -sfn lib "$toolkit/lib64" # nvcc looks for its runtime in lib64.
  export CUDACXX=$toolkit/bin/nvcc
}
