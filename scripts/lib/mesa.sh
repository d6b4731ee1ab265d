# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# Fetching a Mesa release into Meson's package cache.

PACKAGE_CACHE=$ROOT/subprojects/packagecache

# wrap_field NAME prints that field of subprojects/mesa.wrap.
wrap_field() {
   sed -n "s/^$1 *= *//p" "$ROOT/subprojects/mesa.wrap"
}

# has_hash FILE SHA256
has_hash() {
   [ -f "$1" ] && [ "$(sha256sum < "$1")" = "$2  -" ]
}

# download URL FILE gives up after a few seconds without an answer.
download() {
   python3 - "$@" << 'END'
import shutil, sys, urllib.request
try:
    with urllib.request.urlopen(sys.argv[1], timeout=10) as source, open(sys.argv[2], "wb") as file:
        shutil.copyfileobj(source, file)
except Exception as error:
    sys.exit(f"{sys.argv[1]}: {error}")
END
}

# download_from_debian SUITE FILE: Debian's source package holds Mesa's archive unchanged.
download_from_debian() {
   local work
   work=$(mktemp -d)
   if apt_download "$work" Debian deb-src "$1" main mesa; then
      mv "$work"/mesa_*.orig.tar.xz "$2"
   fi
   rm -rf "$work"
}

# fetch_mesa URL SHA256 DEBIAN_SUITE
fetch_mesa() {
   local url=$1 hash=$2 suite=$3
   local archive=$PACKAGE_CACHE/${url##*/}
   has_hash "$archive" "$hash" && return

   mkdir -p "$PACKAGE_CACHE"
   say "downloading $url"
   if ! download "$url" "$archive.part" || ! has_hash "$archive.part" "$hash"; then
      say "taking the same archive from Debian's source package instead"
      download_from_debian "$suite" "$archive.part"
   fi
   if ! has_hash "$archive.part" "$hash"; then
      rm -f "$archive.part"
      die "cannot fetch Mesa: put $url in $PACKAGE_CACHE, or name a tree with --mesa"
   fi
   mv "$archive.part" "$archive"
}
