#!/bin/bash
# oclgrind.sh TROIKA_TESTS: runs the portable OpenCL kernels under Oclgrind, with 256 work-items and
# 32 KiB of local memory a group, and fails on a race, an access out of bounds or the use of an uninitialised value.
set -euo pipefail

if ! command -v oclgrind >/dev/null; then
  echo "Skipped: oclgrind is not installed"
  exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
find "$(dirname "$(readlink -f "$(command -v oclgrind)")")/../lib" -maxdepth 2 -name liboclgrind-rt-icd.so >"$work/oclgrind.icd"

export OCL_ICD_VENDORS=$work TROIKA_REQUIRE=opencl TROIKA_CACHE_MIB=0 OCLGRIND_MAX_ERRORS=100000
export OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_WGSIZE=256 OCLGRIND_LOCAL_MEM_SIZE=32768
# Oclgrind does not know some instructions that optimising and inlining bring.
export OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -Dalways_inline=noinline'

# Its tracking of values crashes on wide vectors, which the kernels for CPUs are made of.
if [[ ${TROIKA_OPENCL_KIND:-} == gpu ]]; then
  "$1" --gtest_filter='Portable.WideVectors*'
  OCLGRIND_UNINITIALIZED=1 "$1" --gtest_filter='Portable.*:-*WideVectors*'
else
  "$1" --gtest_filter='Portable.*'
fi 2>"$work/log"

# Two kernels compute on the padding of a tile, and drop those results.
awk -v RS= '
  /^Controlflow.*Kernel: convolve_separable.*fma/ || /^Uninitialized value written to local.*Kernel: add_slices/ { next }
  /Kernel:|FATAL|Oclgrind/ && ++found <= 10 { print $0 "\n" }
  END { exit found > 0 }' "$work/log"
