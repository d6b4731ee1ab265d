# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# What every script needs: the project's folders, the environment of a build, and a way to talk to
# the user.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
DEPS=$ROOT/.deps

# scripts/setup puts the Python and the Meson that it chose here.
export PATH=$DEPS/bin:$PATH
# Mesa's generators must leave nothing in a tree that is the user's.
export PYTHONDONTWRITEBYTECODE=1
# Clones in different folders share their compiled Mesa.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$ROOT} CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=locale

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

# Sets the array `arguments` to the script's, with each --name=value as two words.
split_arguments() {
   arguments=()
   while [ $# -gt 0 ]; do
      case $1 in
      -h | --help) usage && exit ;;
      --) arguments+=("$@") && return ;;
      --*=*) arguments+=("${1%%=*}" "${1#*=}") ;;
      *) arguments+=("$1") ;;
      esac
      shift
   done
}

# need_value OPTION [VALUE...]
need_value() {
   [ -n "${2-}" ] || die "$1 needs a value; see --help"
}

# Replaces FILE with standard input only if they differ, so that nothing is rebuilt in vain.
write_if_changed() {
   local text
   text=$(cat)
   mkdir -p "$(dirname "$1")"
   [ -f "$1" ] && [ "$text" = "$(cat "$1")" ] || printf '%s\n' "$text" > "$1"
}

# os_release NAME prints that field of /etc/os-release.
os_release() {
   sed -n "s/^$1=//p" /etc/os-release 2> /dev/null | tr -d '"' || true
}

# Prints Debian or Ubuntu, also on their derivatives, or nothing.
distribution() {
   case "$(os_release ID) $(os_release ID_LIKE)" in
   *ubuntu*) echo Ubuntu ;;
   *debian*) echo Debian ;;
   esac
}
