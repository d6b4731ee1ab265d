# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# Downloads from the system's apt mirror, also from a suite that the system does not use. The index
# is kept in a folder of our own, so this needs no root and leaves the system's sources alone.

# Prints the address of the mirror for the distribution LABEL, such as Debian.
apt_mirror() {
   # shellcheck disable=SC2016 # apt expands the variable.
   apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# The same where the system has never fetched its index, using DIR for one.
apt_mirror_from_new_index() {
   local dir=$1 label=$2
   mkdir -p "$dir/lists/partial" "$dir/cache"
   local options=(-o "Dir::State::Lists=$dir/lists" -o "Dir::Cache=$dir/cache")
   apt-get "${options[@]}" -o APT::Sandbox::User="$(id -un)" -qq update >&2 || return
   # shellcheck disable=SC2016
   apt-get "${options[@]}" indextargets --format '$(REPO_URI)' "Label: $label" | sed -n 1p
}

# apt_download DIR LABEL deb|deb-src SUITE COMPONENTS PACKAGE
# Leaves the binary package, or the source package's tarballs, in DIR.
apt_download() {
   local dir=$1 label=$2 type=$3 suite=$4 components=$5 package=$6 mirror
   have apt-get || return
   mirror=$(apt_mirror "$label")
   [ -n "$mirror" ] || mirror=$(apt_mirror_from_new_index "$dir/system" "$label")
   if [ -z "$mirror" ]; then
      say "apt knows no $label mirror"
      return 1
   fi

   mkdir -p "$dir"/{lists/partial,cache,parts}
   echo "$type $mirror $suite $components" > "$dir/sources.list"
   local options=(
      -o "Dir::State::Lists=$dir/lists" -o "Dir::Cache=$dir/cache"
      -o "Dir::Etc::SourceList=$dir/sources.list" -o "Dir::Etc::SourceParts=$dir/parts"
      -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -qq
   )
   apt-get "${options[@]}" --error-on=any update >&2 || return
   if [ "$type" = deb ]; then
      (cd "$dir" && apt-get "${options[@]}" download "$package/$suite" >&2)
   else
      (cd "$dir" && apt-get "${options[@]}" source --download-only --only-source "$package" >&2)
   fi
}
