# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# Builds SPIRV-Tools and glslang in .deps, where the system's are too old for today's modules.
# meson.build looks for them there.

KHRONOS_URL=https://github.com/KhronosGroup
KHRONOS_TAG=vulkan-sdk-1.4.309.0

# Debian packs these sources anew, so the hash is of the files and not of their archive.
tree_hash() {
   (cd "$1" && find . -type f ! -path '*/.*' -print0 | LC_ALL=C sort -z | xargs -0 sha256sum) |
      sha256sum | cut -d ' ' -f 1
}

# unpack_checked ARCHIVE DIR SHA256
unpack_checked() {
   rm -rf "$2" && mkdir -p "$2" &&
      tar -xf "$1" -C "$2" --strip-components=1 --no-same-owner 2> /dev/null &&
      [ "$(tree_hash "$2")" = "$3" ]
}

# fetch_khronos PROJECT SHA256 leaves the source in .deps/src/PROJECT.
fetch_khronos() {
   local url=$KHRONOS_URL/$1/archive/$KHRONOS_TAG.tar.gz
   local archive=$PACKAGE_CACHE/$1-$KHRONOS_TAG.tar.gz source=$DEPS/src/$1 work=$DEPS/src/apt
   unpack_checked "$archive" "$source" "$2" && return

   say "downloading $1"
   mkdir -p "$PACKAGE_CACHE"
   apt_download "$work" Debian deb-src trixie main "${1,,}" &&
      mv "$work/${1,,}"_*.orig.tar.gz "$archive" &&
      unpack_checked "$archive" "$source" "$2" && return
   download "$url" "$archive" && unpack_checked "$archive" "$source" "$2" && return
   rm -f "$archive"
   die "cannot fetch $1: save $url as $archive"
}

# build_khronos PROJECT TARGET CMAKE_OPTION... builds in .deps/src/PROJECT/build.
# Most of the time would go into reading the same headers for each file, hence the unity build.
build_khronos() {
   local source=$DEPS/src/$1 log
   say "the system's $1 is too old; building a newer one"
   need cmake have cmake
   install_missing
   if ! log=$(cmake -S "$source" -B "$source/build" -G Ninja -DCMAKE_BUILD_TYPE=None \
      -DCMAKE_CXX_FLAGS_NONE='-Og -DNDEBUG -w -ffunction-sections' -DCMAKE_UNITY_BUILD=ON \
      -DCMAKE_UNITY_BUILD_BATCH_SIZE=20 -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" \
      -DPython3_EXECUTABLE="$DEPS/bin/python3" "${@:3}" 2>&1 &&
      ninja -C "$source/build" "$2" 2>&1); then
      tail -n 20 <<< "$log" >&2
      die "cannot build $1"
   fi
}

provide_spirv_tools() {
   pkg-config --atleast-version=2025.1 SPIRV-Tools || [ -d "$DEPS/spirv-tools" ] && return
   fetch_khronos SPIRV-Headers 16a08a795de8ceaa0543a58faaf3715b24310c35a4c18fd185d91a3396df56e5
   fetch_khronos SPIRV-Tools 3f12953146d828fcd2cfb9396f42d6ed33788aa135fe42ca6aa03b721c05149a
   # These files have private names that others have too.
   echo 'set_property(SOURCE opcode.cpp spirv_fuzzer_options.cpp val/validate_ray_query.cpp
      PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)' >> "$DEPS/src/SPIRV-Tools/source/CMakeLists.txt"
   # Left to itself, it would note the time or our own commit, and ccache would miss.
   FORCED_BUILD_VERSION_DESCRIPTION=$KHRONOS_TAG build_khronos SPIRV-Tools spirv-as \
      -DSPIRV-Headers_SOURCE_DIR="$DEPS/src/SPIRV-Headers" -DSPIRV_SKIP_TESTS=ON -DSPIRV_WERROR=OFF

   local source=$DEPS/src/SPIRV-Tools
   cp "$source/build/tools/spirv-as" "$DEPS/bin" # for the tests
   cp "$source/build/source/libSPIRV-Tools.a" "$source/include"
   mv "$source/include" "$DEPS/spirv-tools"
   rm -rf "$DEPS/src"
}

# Snapshots share a version number, so ask for an extension of early 2025.
glslang_is_recent() {
   printf '#version 450\n#extension GL_EXT_integer_dot_product : require\nvoid main() {}\n' |
      "$(command -v glslang || echo glslangValidator)" --stdin -S comp > /dev/null 2>&1
}

provide_glslang() {
   glslang_is_recent && return
   fetch_khronos glslang 94d544c89db870d8a4db7ae3f2bd48a2373fc48e4a021e45c99d2c0032d22fd7
   # In a unity build, spirv.hpp is read before the file that asks for this part of it.
   CXXFLAGS=-DSPV_ENABLE_UTILITY_CODE build_khronos glslang glslang-standalone \
      -DENABLE_OPT=OFF -DENABLE_HLSL=OFF -DENABLE_PCH=OFF -DENABLE_SPVREMAPPER=OFF \
      -DGLSLANG_TESTS=OFF -DBUILD_EXTERNAL=OFF
   mv "$DEPS/src/glslang/build/StandAlone/glslang" "$DEPS/bin"
   ln -sf glslang "$DEPS/bin/glslangValidator"
   hash -r
   rm -rf "$DEPS/src"
}
