# Sourced by the scripts that install what the tests need.

# install_from_conda_forge PREFIX PACKAGE=VERSION [OPTION...]
install_from_conda_forge() {
  local prefix=$1 package=$2
  # The stamp is written last, so that an interrupted installation starts over.
  [ "$(cat "$prefix/.installed" 2>/dev/null)" = "$package" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "The tests need micromamba on PATH to install $package." >&2
    exit 1
  fi
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$package" "${@:3}"
  echo "$package" >"$prefix/.installed"
}

# install_from_apt COMMAND PACKAGE...
install_from_apt() {
  command -v "$1" >/dev/null && return
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "The tests need $1 on PATH: install $2." >&2
    exit 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${@:2}" >/dev/null
}
