# shellcheck shell=bash
# The Debian and Ubuntu packages that each job needs, and how to install those that are missing.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

is_offered() {
  LC_ALL=C apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null
}

# A name that ends in ? is left out on a release that does not have it.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so these packages are taken to be installed: ${*%\?}" >&2
    return
  fi
  local package missing=() wanted=()
  for package; do
    is_installed "${package%\?}" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  as_root apt-get update -qq || echo "Going on with the package lists as they are." >&2
  for package in "${missing[@]}"; do
    if [[ $package != *\? ]] || is_offered "${package%\?}"; then
      wanted+=("${package%\?}")
    fi
  done
  ((${#wanted[@]})) || return 0
  echo "Installing ${wanted[*]}" >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${wanted[@]}" >/dev/null
}

# Sets $clang to the compiler that the plugin is for, and $llvm to its major version.
install_build_packages() {
  clang=${MEMPROF_CLANG:-clang}
  command -v "$clang" >/dev/null || install_packages "${clang##*/}"
  clang=$(command -v "$clang")
  llvm=$("$clang" -dumpversion | cut -d. -f1)
  # LLVM's CMake package asks for zlib and zstd.
  install_packages cmake make g++ pkg-config libjansson-dev "llvm-$llvm-dev" zlib1g-dev libzstd-dev
}

install_bench_packages() {
  install_packages time valgrind duktape-dev libstb-dev libeigen3-dev nlohmann-json3-dev
}

install_test_packages() {
  install_build_packages
  # Only one libomp can be installed at a time, and the tests can use any.
  compgen -G '/usr/lib/llvm-*/lib/libomp.so' >/dev/null || install_packages "libomp-$llvm-dev"
  ((llvm < 19)) || install_packages "flang-$llvm?"
  install_packages libcmocka-dev python3 "llvm-$llvm-tools" "lld-$llvm" "libclang-rt-$llvm-dev?" \
    ccache golang-go libgc-dev \
    graphviz man-db patch openmpi-bin libopenmpi-dev 'chromium?' 'chromium-driver?' python3-selenium
  install_bench_packages
}
