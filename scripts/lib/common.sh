# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# What every script needs: the project's folder, and a way to talk to the user.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
export ROOT

say() {
   printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
   say "$@"
   exit 2
}

have() {
   command -v "$1" > /dev/null
}

# Prints the comment that follows the script's licence line.
usage() {
   sed -n '4,/^$/s/^# \{0,1\}//p' "$0"
}
