# What the packaging tests share. They work in a temporary folder, as a user with no checkout would.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(dirname "$(dirname "$here")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export TROIKA_TUNING_FILE=off TROIKA_PROFILE_FILE=off
unset LD_LIBRARY_PATH DESTDIR

step() { echo "[$SECONDS s] $*"; }

fail() {
  echo "FAILED: $*"
  exit 1
}

skip() {
  echo "Skipped: $*"
  exit 77
}

# quietly COMMAND...: shows the command's output only on failure.
quietly() { "$@" >"$work/log" 2>&1 || fail "$*"$'\n'"$(<"$work/log")"; }

# none MESSAGE: fails with the lines on standard input, if there are any.
none() {
  local lines
  lines=$(cat)
  [[ -z $lines ]] || fail "$1"$'\n'"$lines"
}

# without PATTERN: the lines that do not match.
without() { grep -vE "$1" || true; }

# check_example PROGRAM: an example checks its own result.
check_example() { [[ $("$1" cpu) == *': right' ]] || fail "$1 gave a wrong result"; }

# check_command PREFIX
check_command() {
  [[ $("$1/bin/troika" devices) == *cpu:0* ]] || fail "the installed command lists no CPU"
}

# From here on, a compiler that looks for a header of CUDA or OpenCL finds an #error first.
poison_vendor_headers() {
  local header
  mkdir -p poison/CL poison/nvtx3
  for header in cuda.h cuda_runtime.h cuda_runtime_api.h nvrtc.h nvtx3/nvToolsExt.h CL/cl.h CL/opencl.h; do
    echo "#error a host must not need $header" >"poison/$header"
  done
  export CPATH=$work/poison
  [[ $("$CC" -fsyntax-only -xc - <<<'#include <CL/cl.h>' 2>&1) == *'must not need'* ]] || fail "the poison is not seen"
}

# Makes troika.git.
snapshot_checkout() {
  [[ $(git -C "$root" rev-parse --show-toplevel 2>/dev/null) == "$root" ]] || skip "$root is not a git checkout"
  step "The tracked files, as they are now, go into a repository of their own"
  git init --quiet --bare --initial-branch=main troika.git
  local snapshot=(git -C "$root" "--git-dir=$work/troika.git" "--work-tree=$root" -c user.name=test -c user.email=test@localhost)
  git -C "$root" ls-files -z | "${snapshot[@]}" update-index --add --remove -z --stdin
  "${snapshot[@]}" update-ref HEAD "$("${snapshot[@]}" commit-tree -m Snapshot "$("${snapshot[@]}" write-tree)")"
}
