# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# What the targets radv and r600-gl need of scripts/setup, whose variables this uses.
# shellcheck disable=SC2154

# From Mesa's meson.build.
LIBDRM_FOR_RADV=2.4.121

is_wanted() {
   [[ ,$(option_value targets), = *,$1,* ]]
}

# A shared library would hide these names, and Gallium has one of them too.
rename_hidden_symbols() {
   local archive=$1
   readelf -sW "$archive" | awk '$5 == "GLOBAL" && $6 == "HIDDEN" && $7 != "UND" {
      print $8, "libdrm_" $8
   }' > "$archive.names" && objcopy --redefine-syms "$archive.names" "$archive"
}

# Only the static libraries are kept, so that an installed program needs nothing in .deps.
unpack_libdrm_backport() {
   local work=$1
   [ "$(distribution)" = Debian ] || return
   apt_download "$work" Debian deb "$(os_release VERSION_CODENAME)-backports" main libdrm-dev &&
      dpkg-deb -x "$work"/libdrm-dev_*.deb "$work/libdrm" || return
   rm -f "$work"/libdrm/usr/lib/*/*.so
   rename_hidden_symbols "$work"/libdrm/usr/lib/*/libdrm_amdgpu.a || return
   # shellcheck disable=SC2016 # pkg-config expands the variable.
   sed -i 's|^prefix=.*|prefix=${pcfiledir}/../../..|' "$work"/libdrm/usr/lib/*/pkgconfig/*.pc
   mv "$work/libdrm" "$DEPS/libdrm"
}

provide_libdrm() {
   local path
   path=$(option_value pkg_config_path)
   path=${path:-${PKG_CONFIG_PATH-}}
   path=${path//:/,}
   PKG_CONFIG_PATH=${path//,/:} pkg-config "libdrm_amdgpu >= $LIBDRM_FOR_RADV" && return

   if [ ! -d "$DEPS/libdrm" ]; then
      say "RADV needs libdrm $LIBDRM_FOR_RADV or later; unpacking one into $DEPS/libdrm"
      local work
      work=$(mktemp -d)
      unpack_libdrm_backport "$work" || true
      rm -rf "$work"
   fi
   local own=("$DEPS"/libdrm/usr/lib/*/pkgconfig)
   PKG_CONFIG_PATH=${own[0]} pkg-config "libdrm_amdgpu >= $LIBDRM_FOR_RADV" ||
      die "cannot fetch libdrm; please install version $LIBDRM_FOR_RADV or later, or name the" \
         "folder of its libdrm.pc with -Dpkg_config_path"
   options+=("-Dpkg_config_path=${own[0]}${path:+,$path}")
}

# mesa_option TARGET NAME VALUE_WITH_TARGET VALUE_WITHOUT
# Meson applies the defaults in our meson.build only when it first sees a Mesa.
mesa_option() {
   local mesa
   mesa=$(option_value mesa)
   if is_wanted "$1"; then
      options+=("-D${mesa:-mesa}:$2=$3")
   elif [ -n "$(option_value "${mesa:-mesa}:$2")" ]; then
      options+=("-D${mesa:-mesa}:$2=$4")
   fi
}

prepare_whole_drivers() {
   if is_wanted radv; then
      provide_libdrm
   fi
   mesa_option radv vulkan-drivers amd ''
   mesa_option r600-gl opengl true false
}
