#!/bin/bash
# install.sh BUILD_FOLDER: checks what that build installs.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/installed.sh"

check_installation "$1"
