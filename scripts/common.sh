# What the scripts share. Everything here writes to standard error, and leaves standard input unread.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build

# PoCL is here so that the OpenCL backend has a device on any machine.
build_packages=(g++ cmake ninja-build pkgconf libtbb-dev libhwy-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  libpng-dev libjpeg-dev libexif-dev libsndfile1-dev opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd)
test_packages=(libgtest-dev libgmock-dev git dpkg-dev file oclgrind gfortran libopenmpi-dev openmpi-bin
  python3-dev python3-venv)
python=$build/venv/bin/python
# The optional parts, all of which the tests cover.
test_options=(-DTROIKA_BUILD_TESTS=ON -DTROIKA_MPI=ON -DTROIKA_FORTRAN=ON -DTROIKA_PYTHON=ON "-DPython_EXECUTABLE=$python")

# NVIDIA's installers leave the toolkit off PATH.
if [[ -x /usr/local/cuda/bin/nvcc ]]; then PATH=$PATH:/usr/local/cuda/bin; fi

say() { echo "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# quietly COMMAND...: keeps the command's output in $log, and shows it only on failure.
quietly() {
  log=$("$@" 2>&1 </dev/null) && return
  say "$log"
  return 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# are_installed PACKAGE...
are_installed() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='<${db:Status-Status}>' "$package" 2>/dev/null) == *'<installed>'* ]] || return 1
  done
}

# A fresh cloud machine is often still updating itself, and holds the lock.
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)

update_package_lists() {
  quietly as_root "${apt[@]}" update || say "Not every package list could be updated; trying with those here."
}

# install_packages PACKAGE...
install_packages() {
  say "Installing $*"
  quietly as_root "${apt[@]}" install -y --no-remove --no-install-recommends "$@" || die "Could not install: $*"
}

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    say "There is no apt here, so nothing is installed. The build needs this system's equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do are_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    die "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
  fi
  update_package_lists
  install_packages "${missing[@]}"
}

# Two runs at once, as in a pipeline, take turns in the build folder.
in_turn() {
  mkdir -p "$build"
  flock --close "$build" "$@" </dev/null
}

# Python's tools go into an environment of their own in the build folder, made by $PYTHON or the system's Python.
install_python_tools() {
  local wanted=$root/tests/python/requirements.txt
  cmp -s "$wanted" "$build/venv/requirements.txt" && return
  say "Installing Python's tools into $build/venv"
  [[ -x $python ]] || quietly "${PYTHON:-$(command -pv python3)}" -m venv "$build/venv" || die "Could not make a Python environment."
  quietly "$python" -m pip install --requirement "$wanted" || die "Could not install what $wanted lists."
  cp "$wanted" "$build/venv"
}

# configure [CMAKE_OPTION...]: a build folder keeps the generator and the options that it already has.
configure() {
  local first=()
  [[ -f $build/CMakeCache.txt ]] || first=(-G Ninja)
  quietly in_turn cmake -S "$root" -B "$build" "${first[@]}" "$@" || die "Configuring failed; its log is above."
  # Once, say which backends are in.
  if ((${#first[@]} > 0)); then sed -n 's/^-- \(Troika: \)/\1/p' <<<"$log" >&2; fi
}

# build_target TARGET
build_target() {
  in_turn cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1" >&2 ||
    die "The build failed; its log is above."
}
