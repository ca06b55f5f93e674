#!/bin/bash
# Builds Troika inside another project, from a local git URL. That one build is shared and has no CUDA, so it
# also tests what the usual build does not.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/installed.sh"

snapshot_checkout

step "The parent builds with none of the command's dependencies"
cp -r "$here/parent" parent
cp "$root/examples/matmul.cpp" parent
poison_vendor_headers
unset CPATH # Troika's own sources do need OpenCL's headers.
hidden=()
for package in CLI11 PNG JPEG GTest benchmark; do hidden+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON"); done
quietly cmake -S parent -B build -DURL="file://$work/troika.git" -DPOISON="$work/poison" \
  -DBUILD_SHARED_LIBS=ON -DTROIKA_CUDA=OFF -DTROIKA_PRECOMPILE=ON "${hidden[@]}"
quietly cmake --build build
check_example build/app
[[ $(build/app cuda 2>&1) == *"has no CUDA backend"* ]] || fail "a build without CUDA does not say so"

step "It gains no tests and installs nothing"
[[ $(ctest --test-dir build -N) == *'Total Tests: 0'* ]] || fail "the parent has tests"
quietly cmake --install build --prefix "$work/unwanted"
[[ ! -e unwanted ]] || fail "the parent installs Troika's files"

step "When asked, it builds the command and installs"
quietly cmake build -U 'CMAKE_DISABLE_FIND_PACKAGE_*' -DTROIKA_BUILD_CLI=ON -DTROIKA_INSTALL=ON
quietly cmake --build build
check_installation build
