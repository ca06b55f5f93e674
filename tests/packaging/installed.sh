# The checks of an installed Troika, static or shared.
# shellcheck shell=bash source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

check_headers() {
  step "The headers compile without warnings"
  local strict=(-fsyntax-only -Wall -Wextra -pedantic -Werror "-I$prefix/include")
  quietly "$CC" -std=c99 -Wstrict-prototypes "${strict[@]}" -xc - <<<'#include <troika/troika.h>'
  quietly "$CXX" -std=c++11 "${strict[@]}" -xc++ - <<<'#include <troika/troika.h>'
  find "$prefix/include" -type f -not -name mpi.hpp -printf '#include <%P>\n' >all.cpp
  quietly "$CXX" -std=c++20 "${strict[@]}" all.cpp
}

check_static_symbols() {
  step "The static library defines nothing that a host's names could collide with"
  nm --defined-only --extern-only "$libdir/libtroika.a" | awk 'NF == 3 { print $2, $3 }' | sort -u >symbols
  grep -q '^T troika_matmul$' symbols || fail "nm lists no troika_matmul"
  # Weak symbols of the libraries that Troika uses are meant to merge with the host's copies.
  without '^. (troika_|_Z[A-Z]*6troika)' <symbols |
    without '^[WVu] (_Z[A-Z]*(St|S[abios]|9__gnu_cxx|3fmt|3tbb|3hwy|8nlohmann)|_Z(nw|dl)m?Pv|DW\.ref\.|__clang_|.*[Nn]vtx)' |
    c++filt | none "these are outside Troika's namespace:"
}

check_shared_symbols() {
  step "The shared library is small and exports the public API alone"
  local library=$libdir/libtroika.so name
  readelf --dynamic "$library" >dynamic
  grep -qF "[libtroika.so.${VERSION%.*}]" dynamic || fail "the SONAME is wrong"
  grep -q NODELETE dynamic || fail "dlclose would unmap the library"
  grep -E 'NEEDED.*(cuda|nvrtc|OpenCL)' dynamic && fail "a driver is linked, not loaded on demand"
  (($(stat -Lc %s "$library") < 25000000)) || fail "the library is over 25 MB"

  nm --dynamic --defined-only --demangle --format=just-symbols "$library" | sort -u >exports
  without '^(troika_|troika::|(typeinfo|typeinfo name|vtable) for troika::(Solve)?Error$)' <exports | none "foreign exports:"
  # What each export is, or is a member of, must be declared with TROIKA_API. GCC cannot hide type_of.
  cat "$prefix"/include/troika/{,interop/}*.h* | grep TROIKA_API >declared
  sed -nE 's/^(troika::(detail::)?)?(\w+).*/\3/p' exports | without '^(typeinfo|vtable|type_of)$' | sort -u |
    while read -r name; do grep -qw "$name" declared || echo "$name"; done | none "internal exports:"
  grep -oE '\btroika_\w+\(' declared | tr -d '(' | sort -u | comm -23 - exports | none "C functions not exported:"
}

check_find_package() {
  step "find_package serves a C++ project"
  cp -r "$root/examples" examples
  quietly cmake -S examples -B examples/build -DCMAKE_PREFIX_PATH="$prefix" -DTROIKA_CUDA=OFF
  quietly cmake --build examples/build --target troika-example-matmul
  check_example examples/build/troika-example-matmul

  step "The comparison library serves one too"
  quietly cmake --build examples/build --target troika-example-compare
  quietly examples/build/troika-example-compare page.html cpu
  grep -qF horner page.html || fail "the example's page does not name its kernel"

  step "find_package serves a project with no C++, and checks the version"
  cp -r "$here/c_host" c_host
  quietly cmake -S c_host -B c_host/build -DCMAKE_PREFIX_PATH="$prefix" -DVERSION="$VERSION"
  quietly cmake --build c_host/build
}

check_reloading() {
  step "A plugin that uses Troika is loaded and unloaded again and again"
  nm --dynamic --defined-only c_host/build/libplugin.so | grep troika && fail "the plugin exports Troika"
  local device status
  for device in cpu opencl; do
    status=0
    c_host/build/reload "$work/c_host/build/libplugin.so" "$device" || status=$?
    if ((status == 77)) && [[ $device != cpu && ${TROIKA_REQUIRE:-} != *$device* ]]; then
      echo "Skipped on $device, which this machine lacks"
    elif ((status != 0)); then
      fail "reloading on $device ended with status $status"
    fi
  done
}

check_pkg_config() {
  step "pkg-config serves a C compiler"
  local -x PKG_CONFIG_PATH=$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  local flags
  [[ $(pkg-config --modversion troika) == "$VERSION" ]] || fail "pkg-config has another version"
  read -ra flags <<<"$(pkg-config --cflags --libs troika)"
  quietly "$CC" -std=c99 examples/plain.c "${flags[@]}" -o plain
  LD_LIBRARY_PATH=$libdir check_example ./plain

  step "pkg-config links the comparison library"
  read -ra flags <<<"$(pkg-config --libs troika-compare)"
  quietly "$CXX" "$(find examples/build -path '*compare/main.cpp.o')" "${flags[@]}" -o compare
}

# check_installation BUILD_FOLDER: installs it, and uses it from another place than it was installed to.
check_installation() {
  quietly cmake --install "$1" --prefix "$work/before-the-move"
  prefix=$work/prefix
  mv before-the-move "$prefix"
  libdir=$(dirname "$(find "$prefix" -name libtroika.a -o -name libtroika.so)")
  grep -rlF -e "$root/" -e "$work" "$libdir/cmake" "$libdir/pkgconfig" && fail "those files hold absolute paths"

  poison_vendor_headers
  check_command "$prefix"
  check_headers
  if [[ -e $libdir/libtroika.so ]]; then check_shared_symbols; else check_static_symbols; fi
  check_find_package
  check_reloading
  check_pkg_config
  step Passed
}
