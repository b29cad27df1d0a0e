#!/usr/bin/env bash
# Installs what Overrun needs on Debian 12, builds it, and runs, tests or packages it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(
  g++ cmake ninja-build ccache pkg-config ca-certificates
  libboost-dev libcli11-dev libcurl4-openssl-dev libfmt-dev libgit2-dev libhowardhinnant-date-dev
  libicu-dev libpugixml-dev libre2-dev libsimdjson-dev libsqlite3-dev libtomlplusplus-dev
  libarchive-dev libzstd-dev nlohmann-json3-dev zlib1g-dev
  qt6-base-dev qt6-charts-dev qt6-svg-dev qt6-qpa-plugins libqt6opengl6-dev qtkeychain-qt6-dev libgl-dev
  fonts-dejavu-core libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev make
)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev libcpp-httplib-dev git openssl xvfb xauth
  libboost-test-dev catch2 doctest-dev
)
lint_packages=(clang-format-16 clang-tidy-16 git)

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system, so nothing is installed. Overrun needs: $*" >&2
    return
  fi
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "That needs root, and there is no sudo." >&2; exit 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Debian 12 has no Catch2 3. Where micromamba cannot supply it, its tests are skipped.
install_catch2_3() {
  export Catch2_ROOT=$PWD/build/catch2-3
  [[ -d $Catch2_ROOT ]] || micromamba create -y -q -p "$Catch2_ROOT" -c conda-forge 'catch2>=3' >&2 ||
    echo "Going on without Catch2 3." >&2
}

# Takes ON or OFF, for whether to build the tests.
build() {
  # With paths relative to the checkout, ccache also serves other clones.
  export CCACHE_BASEDIR=$PWD
  cmake --preset default -DOVERRUN_TESTS="$1" >&2
  cmake --build --preset default --parallel "$(nproc)" >&2
}

# Takes a preset. GCC 12's sanitizers may not start under the address randomisation of newer kernels.
sanitize() {
  export CCACHE_BASEDIR=$PWD
  cmake --preset "$1" >&2
  setarch -R cmake --build --preset "$1" --parallel "$(nproc)" >&2
  setarch -R ctest --preset "$1" --parallel "$(nproc)"
}

lint() {
  [[ -f build/bin/core_tests ]] || { echo "Run '$0 test' first: clang-tidy reads its build." >&2; exit 1; }
  git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-16 --dry-run --Werror
  # clang-tidy reads each target as the compiler does, as one file, so headers are parsed once.
  local units unlinted
  mapfile -t units < <(grep -o '"file": ".*/Unity/[^"]*' build/compile_commands.json | cut -d '"' -f 4)
  # The CUDA Toolkit's code is in the build only where the toolkit is installed.
  local skipped=()
  grep -q overrun_runner_cuda build/compile_commands.json || skipped=(':!app/runner/cuda')
  unlinted=$(comm -23 <(git ls-files '*.cpp' "${skipped[@]}" | sort) \
    <(sed -n "s|^#include \"$PWD/\(.*\)\"|\1|p" "${units[@]}" </dev/null | sort -u))
  [[ -z $unlinted ]] || { echo "No target of the unity build has: $unlinted" >&2; exit 1; }
  printf '%s\0' "${units[@]}" | xargs -0 -n 1 -P "$(nproc)" \
    clang-tidy-16 -p build --quiet --extra-arg=-Wno-unknown-warning-option 2>&1 |
    { grep -v 'warnings\? generated\.$' || true; }
  echo "clang-format and clang-tidy found nothing."
}

case ${1:-} in
  run)
    install_missing "${build_packages[@]}"
    build "$([[ -f build/bin/core_tests ]] && echo ON || echo OFF)"
    if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
      exec build/bin/overrun-gui --sample
    fi
    echo "There is no display, so here is the sample's advice." >&2
    exec build/bin/overrun --sample advise
    ;;
  test)
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    install_catch2_3
    build ON
    ctest --preset default --parallel "$(nproc)"
    ;;
  sanitize)
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    sanitize sanitize
    sanitize threads
    ;;
  package)
    install_missing "${build_packages[@]}" dpkg-dev file
    build "$([[ -f build/bin/core_tests ]] && echo ON || echo OFF)"
    cpack --config build/CPackConfig.cmake
    ;;
  lint)
    install_missing "${lint_packages[@]}"
    lint
    ;;
  *)
    echo "usage: $0 run|test|sanitize|package|lint" >&2
    exit 2
    ;;
esac
