#!/bin/bash
# deb.sh BUILD_FOLDER: checks that build's .deb, unpacked into a folder so that the system stays as it is.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

for tool in dpkg-deb dpkg-shlibdeps file; do
  command -v "$tool" >/dev/null || skip "making a .deb needs $tool"
done

quietly cpack --config "$1/CPackConfig.cmake" -B "$work"
deb=troika_${VERSION}_$(dpkg --print-architecture).deb
dpkg-deb --extract "$deb" system

step "It depends on what it links, and on no driver"
depends=$(dpkg-deb --field "$deb" Depends)
needed=(libc6 libstdc++6 libtbb libhwy libfmt libpng libjpeg libexif libsndfile)
if [[ -n $(find system -name libtroika.a) ]]; then needed+=(libtbb-dev libhwy-dev libfmt-dev); fi
for package in "${needed[@]}"; do
  [[ $depends == *"$package"* ]] || fail "$package is not in: $depends"
done
[[ ! $depends =~ cuda|nvidia|opencl ]] || fail "a driver is in: $depends"
quietly dpkg-checkbuilddeps -I -d "$depends" /dev/null

step "Its command runs, and a C program builds against it"
poison_vendor_headers
check_command system/usr
pc=$(find "$work/system" -name troika.pc)
read -ra flags <<<"$(pkg-config --cflags --libs "$pc")"
cp "$root/examples/plain.c" .
quietly "$CC" plain.c "${flags[@]}" -o plain
LD_LIBRARY_PATH=$(dirname "$pc")/.. check_example ./plain
