# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# Puts a Python and a Meson that suit Mesa in .deps/bin.

# wrap NAME COMMAND...
wrap() {
   printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" | write_if_changed "$DEPS/bin/$1"
   chmod +x "$DEPS/bin/$1"
   hash -r
}

# Mesa tries python3.N from the newest N down, and stops with an error at a pyenv shim that has no
# interpreter behind it. A native file answers for every name, also when ninja reconfigures later.
provide_python() {
   wrap python3 "$(find_python)" -B
   local name
   {
      echo '[binaries]'
      for name in python python3 python3.{8..24}; do
         echo "$name = '''$DEPS/bin/python3'''"
      done
   } | write_if_changed "$DEPS/native.ini"
}

meson_is_recent() {
   local version
   version=$(meson --version 2> /dev/null) && printf '1.4\n%s\n' "$version" | sort -C -V
}

unpack_meson_backport() {
   local work=$1
   [ "$(distribution)" = Debian ] || return
   apt_download "$work" Debian deb "$(os_release VERSION_CODENAME)-backports" main meson || return
   dpkg-deb -x "$work"/meson_*.deb "$work/unpacked" &&
      cp -R "$work"/unpacked/usr/lib/python3/dist-packages/mesonbuild "$DEPS/meson" &&
      cp "$work/unpacked/usr/bin/meson" "$DEPS/meson"
}

unpack_meson_wheel() {
   local work=$1
   need python3-pip python3 -m pip --version
   install_missing
   python3 -m pip install --quiet --target "$work/wheel" 'meson>=1.4' &&
      cp -R "$work/wheel/mesonbuild" "$work/wheel/bin/meson" "$DEPS/meson"
}

# A meson script finds the mesonbuild folder beside it, so it needs no PYTHONPATH.
provide_meson() {
   meson_is_recent && return
   if [ ! -f "$DEPS/meson/meson" ]; then
      say "Mesa needs Meson 1.4 or later; unpacking one into $DEPS/meson"
      local work
      work=$(mktemp -d)
      mkdir -p "$DEPS/meson"
      unpack_meson_backport "$work" || unpack_meson_wheel "$work" || true
      rm -rf "$work"
   fi
   [ -f "$DEPS/meson/meson" ] || die "cannot fetch Meson; please install version 1.4 or later"
   wrap meson "$DEPS/bin/python3" "$DEPS/meson/meson"
   meson_is_recent || die "$DEPS/meson is too old or broken; remove it, and install Meson 1.4"
}
