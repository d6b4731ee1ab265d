# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# The programs and libraries that we need. Each is looked for by what it provides, so a copy from
# any source will do, and is named by its Debian package.

missing=()

# need PACKAGE COMMAND...: the package is missing if the command fails.
need() {
   "${@:2}" > /dev/null 2>&1 || missing+=("$1")
}

has_header() {
   echo "#include <$1>" | "${CXX:-c++}" -x c++ -E -
}

has_libclc() {
   [ -f "$(pkg-config --variable=libexecdir libclc)/spirv64-mesa3d-.spv" ]
}

# Prints the first Python that can run Mesa's generators, or else the system's.
find_python() {
   local python
   for python in /usr/bin/python3 $(PATH=${PATH//"$DEPS/bin:"/} command -v python3); do
      "$python" -c 'import sys, mako, yaml, packaging; print(sys.executable)' 2> /dev/null && return
   done
   echo /usr/bin/python3
}

# In the order in which to install one: the baselines are made with LLVM 15.
LLVM_VERSIONS=(15 16 17 18 19 20 21 14)

has_opencl_compiler() {
   local version
   for version in "${LLVM_VERSIONS[@]}"; do
      have "clang-$version" && have "llvm-spirv-$version" && return
   done
   have clang && have llvm-spirv
}

has_filecheck() {
   have FileCheck || compgen -c FileCheck-
}

# Prints the first LLVM for which apt has all that we need.
llvm_in_apt() {
   local version package
   for version in "${LLVM_VERSIONS[@]}"; do
      for package in clang llvm-spirv libclc; do
         apt-cache show "$package-$version" 2> /dev/null | grep '^Filename:' > /dev/null ||
            continue 2
      done
      break
   done
   echo "$version"
}

# "LLVM" in a name stands for that version.
need_build_packages() {
   local python
   python=$(find_python)
   need build-essential have "${CXX:-c++}"
   need pkg-config have pkg-config
   need ninja-build have ninja
   need bison have bison
   need flex have flex
   need xz-utils have xz
   need python3-mako "$python" -c 'import mako'
   need python3-yaml "$python" -c 'import yaml'
   need python3-packaging "$python" -c 'import packaging'
   need libdrm-dev pkg-config libdrm
   need libelf-dev pkg-config libelf
   need libexpat1-dev pkg-config expat
   need zlib1g-dev pkg-config zlib
   need libjansson-dev pkg-config jansson
   need libxml2-dev pkg-config libxml-2.0
   need libz3-dev has_header z3.h
   need libcmocka-dev pkg-config cmocka
   need spirv-tools pkg-config SPIRV-Tools
   need glslang-tools have glslangValidator
   need clang-LLVM has_opencl_compiler
   need llvm-spirv-LLVM has_opencl_compiler
   need llvm-LLVM-tools has_filecheck
   need libclc-LLVM has_libclc
   need libclc-LLVM-dev pkg-config libclc

   # These only make builds faster, so nobody is sent to install them by hand.
   if can_install; then
      need ccache have ccache
      need mold have mold
   fi
}

can_install() {
   [ -n "$(distribution)" ] && have apt-get && { [ "$(id -u)" = 0 ] || have sudo; }
}

as_root() {
   if [ "$(id -u)" = 0 ]; then
      "$@"
   else
      sudo "$@"
   fi
}

# Installs what need() has found missing or, where we cannot, lists it and exits.
install_missing() {
   [ ${#missing[@]} -gt 0 ] || return 0
   local names=${missing[*]//LLVM/${LLVM_VERSIONS[0]}}
   if [ -z "$(distribution)" ]; then
      die "please install your system's counterparts of these Debian packages: $names"
   elif ! can_install; then
      die "please have root run: apt-get install $names"
   fi

   say "these packages are missing, and will be installed with apt-get: $names"
   as_root apt-get -qq update || say "apt-get update failed; trying the index that is there"
   if [[ ${missing[*]} = *LLVM* ]]; then
      missing=("${missing[@]//LLVM/$(llvm_in_apt)}")
   fi
   as_root env DEBIAN_FRONTEND=noninteractive apt-get -y -qq -o DPkg::Lock::Timeout=300 \
      install --no-install-recommends "${missing[@]}" || die "cannot install ${missing[*]}"
   missing=()
}
