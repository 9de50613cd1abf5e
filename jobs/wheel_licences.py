"""Adds to an unpacked wheel the licence of everything that it bundles. jobs/wheel calls it.

    python jobs/wheel_licences.py UNPACKED_WHEEL CMAKE_CACHE

It fails if the wheel holds a library that is not in the table below, so that none travels before its licence has been
read.
"""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

# The licence of each of Debian's source packages whose code may be in the wheel, as its copyright file gives it.
LICENCES = {
    "bzip2": "bzip2-1.0.6",
    "cli11": "BSD-3-Clause",
    "dcmtk": "BSD-3-Clause AND IJG",
    "fmtlib": "MIT",
    "gcc-12": "GPL-3.0-or-later WITH GCC-exception-3.1",
    "hdf5": "HDF5",
    "icu": "Unicode-DFS-2016",
    "libaec": "BSD-2-Clause",
    "libarchive": "BSD-2-Clause",
    "libisal": "BSD-3-Clause",
    "libjpeg-turbo": "BSD-3-Clause AND IJG AND Zlib",
    "libpng1.6": "libpng-2.0",
    "libxml2": "MIT",
    "libzstd": "BSD-3-Clause",
    "lz4": "BSD-2-Clause",
    "nettle": "LGPL-3.0-or-later",
    "openjpeg2": "BSD-2-Clause",
    "openssl": "Apache-2.0",
    "pugixml": "MIT",
    "tiff": "libtiff",
    "xraylib": "BSD-3-Clause",
    "xz-utils": "LicenseRef-public-domain",
    "yaml-cpp": "MIT",
}
# The code of these packages is inside kerma's own files.
LINKED_STATICALLY = ["libarchive-dev", "libcli11-dev", "libhdf5-dev", "libtiff-dev"]
CUDA_LICENCE = "LicenseRef-NVIDIA-CUDA-EULA"

NOTICE = """\
kerma is under the MIT licence. This wheel also holds the libraries below, and each one's terms are in the file of its
name. Those that have a version are Debian's own builds. The shared ones lie in kerma.libs, where you may replace them.
Their source is at https://snapshot.debian.org/package/NAME/VERSION/.

"""


def query(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], check=True, capture_output=True, text=True).stdout


def package_of(library: Path) -> str:
    """Returns the Debian package of a library to whose name auditwheel has added a digest."""
    name = re.sub(r"(-[0-9a-f]{8})+(?=\.so)", "", library.name)
    return query("--search", f"*/lib/*-linux-gnu/{name}").partition(":")[0]


def cuda_licence(cmake_cache: Path) -> Path:
    """Finds NVIDIA's terms, which lie in the toolkit's folder or beside the Python packages that hold the toolkit."""
    nvcc = re.findall(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", cmake_cache.read_text(), re.MULTILINE)[0]
    for folder in Path(nvcc).resolve().parents[1:4]:
        for pattern in ("EULA.txt", "*cuda_runtime*/licenses/*", "dist-info/*cuda_runtime*/licenses/*"):
            for found in folder.glob(pattern):
                return found
    sys.exit(f"NVIDIA's licence was not found near {nvcc}")


def add_licences(wheel: Path, cmake_cache: Path) -> None:
    (info,) = wheel.glob("*.dist-info")
    folder = info / "licenses/bundled"
    folder.mkdir()
    rows = {"cuda-runtime": ("", CUDA_LICENCE), "nanobind": ("", "BSD-3-Clause")}
    shutil.copy(cuda_licence(cmake_cache), folder / "cuda-runtime")
    (terms,) = (file for file in metadata.files("nanobind") or () if file.name == "LICENSE")
    shutil.copy(terms.locate(), folder / "nanobind")
    for package in LINKED_STATICALLY + [package_of(library) for library in (wheel / "kerma.libs").iterdir()]:
        source, version = query("--show", "--showformat=${source:Package} ${source:Version}\n", package).split()[:2]
        if source not in LICENCES:
            sys.exit(f"The wheel bundles {package}, of the source {source}, whose licence is not in {__file__}")
        rows[source] = (version, LICENCES[source])
        text = Path("/usr/share/doc", package, "copyright").read_bytes()
        (folder / source).write_bytes(text)
        # Debian's copyright files only point at the texts of the common licences.
        for name in re.findall(rb"/usr/share/common-licenses/([\w.-]*\w)", text):
            shutil.copy(Path("/usr/share/common-licenses", name.decode()), folder)
    table = "".join(f"{name:14} {version:30} {licence}\n" for name, (version, licence) in sorted(rows.items()))
    (folder / "README").write_text(NOTICE + table)

    licences = sorted({"MIT"} | {part for _, licence in rows.values() for part in licence.split(" AND ")})
    fields = [f"License-Expression: {' AND '.join(licences)}"]
    fields += [f"License-File: bundled/{file.name}" for file in sorted(folder.iterdir())]
    description = info / "METADATA"
    description.write_text(description.read_text().replace("License-Expression: MIT", "\n".join(fields), 1))


if __name__ == "__main__":
    add_licences(Path(sys.argv[1]), Path(sys.argv[2]))
