# shellcheck shell=bash
# What the scripts share: installing packages and building. All of it prints to standard error only.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

build_packages=(g++ cmake ninja-build pkg-config libtbb-dev libhwloc-dev libboost-dev libfmt-dev nlohmann-json3-dev
  libcli11-dev zlib1g-dev)
# shellcheck disable=SC2034 # the scripts that source this file use it
test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev librapidcheck-dev)
# shellcheck disable=SC2034
micro_packages=(libbenchmark-dev)
# For `g1lab sweep` and `g1lab report`.
# shellcheck disable=SC2034
python_packages=(python3 python3-pandas python3-scipy python3-matplotlib python3-tqdm)

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so assuming that you have the equivalents of: $*" >&2
    return
  fi
  local installed package missing=() as_root=()
  # dpkg-query fails if it has never heard of one of them.
  installed=$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    grep --quiet --line-regexp --fixed-strings "$package installed" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing missing packages: ${missing[*]}" >&2
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get --quiet -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update >&2 </dev/null || true
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# How many compilers to run at once: one for each CPU, while each can have 1 GB.
parallel_jobs() {
  local bytes limit file jobs
  bytes=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) * 1024))
  for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    limit=$(cat "$file" 2>/dev/null || true)
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit < bytes)); then bytes=$limit; fi
  done
  jobs=$(nproc)
  if ((jobs > bytes >> 30)); then jobs=$((bytes >> 30)); fi
  echo $((jobs > 0 ? jobs : 1))
}

# test_folder PRESET: CMake cannot change a folder's compiler, so each CXX has its own.
test_folder() {
  echo "$root/build-$1${CXX:+-${CXX##*/}}"
}

# configure PRESET FOLDER [CMAKE OPTION]...
configure() {
  # Unlike -G, the variable leaves alone a folder that was configured for Make.
  CMAKE_GENERATOR=Ninja cmake -S "$root" --preset "$1" -B "$2" "${@:3}" >/dev/null
}

# build PRESET FOLDER
build() {
  configure "$1" "$2"
  cmake --build "$2" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(parallel_jobs)}" >&2
}
