#!/bin/bash
# Builds a wheel from a local git URL, and uses it outside the checkout.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

[[ -n ${PYTHON:-} ]] || skip "the build has no TROIKA_PYTHON"
unset PYTHONPATH
snapshot_checkout

step "pip builds a wheel, without CUDA, optimisation or vector instructions, since those take long"
quietly "$PYTHON" -m pip wheel --no-build-isolation --no-deps --no-cache-dir "git+file://$work/troika.git" \
  --config-settings=cmake.define.TROIKA_CUDA=OFF \
  "--config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DHWY_COMPILE_ONLY_STATIC"
[[ -f $(echo troika-"$VERSION"-*.whl) ]] || fail "there is no wheel of version $VERSION"

step "It works where it is installed"
quietly "$PYTHON" -m pip install --no-deps --target site troika-*.whl
for file in py.typed _core.pyi; do [[ -f site/troika/$file ]] || fail "the wheel lacks $file"; done
ldd site/troika/_core*.so | grep -E 'tbb|hwy|fmt|troika' | without "=> $work/site/" | none "these come from elsewhere:"
[[ $(PYTHONPATH=site "$PYTHON" -c 'import troika; print(troika.matmul([[1, 2]], [3, 4], device="cpu"))') == '[11.]' ]] ||
  fail "the product is wrong"
step Passed
