# shellcheck shell=bash disable=SC2034
# Shared by the scripts here and by .ci/run. Each step does nothing when its result is already there.

caller_folder=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
root=$PWD
target=${CARGO_TARGET_DIR:-$root/target}
# rustup puts cargo on the PATH of login shells only.
PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"

missing_packages=()

fail() {
  echo "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# want PACKAGE CHECK...: notes the Debian package as missing unless the check succeeds.
want() {
  "${@:2}" &>/dev/null || missing_packages+=("$1")
}

want_compiler() {
  has cargo || fail "Rust is not installed. Get it from https://rustup.rs and run this again."
  want build-essential has cc
}

want_webview() {
  has npm || fail "Node.js is not installed. Get it from https://nodejs.org and run this again."
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 22 || minor >= { 20: 19, 22: 12 }[major] ? 0 : 1)' ||
    fail "Node.js $(node --version) is too old. Install 20.19, 22.12 or later from https://nodejs.org."
  if [[ $OSTYPE == linux* ]]; then
    want pkg-config has pkg-config
    want libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
  fi
}

want_window_driver() {
  [[ $OSTYPE == linux* ]] || fail "The window's tests need Linux. Elsewhere, run: cargo test --workspace"
  want webkit2gtk-driver has WebKitWebDriver
  want xvfb has Xvfb
  want xdotool has xdotool
  want openbox has openbox
}

install_missing_packages() {
  ((${#missing_packages[@]})) || return 0
  has apt-get ||
    fail "Install your system's versions of these Debian packages, then run this again: ${missing_packages[*]}"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    has sudo || fail "Run this as root first: apt-get install ${missing_packages[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing_packages[*]}" >&2
  # One unreachable third-party source fails the update, yet the packages may still install.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --no-install-recommends "${missing_packages[@]}" >/dev/null
  missing_packages=()
}

# install_npm_packages FOLDER
install_npm_packages() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || npm ci --include=dev --prefix "$1"
}

# install_python_packages FOLDER REQUIREMENTS: makes a virtual environment that holds them.
install_python_packages() {
  want python3-venv python3 -c 'import ensurepip'
  install_missing_packages
  cmp -s "$2" "$1/installed.txt" && return
  python3 -m venv --clear "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check -r "$2" >&2
  cp "$2" "$1/installed.txt"
}

# The desktop binary embeds ui/dist, so a needless build here would also compile it again.
build_ui() {
  install_npm_packages .
  if [[ ! -f ui/dist/index.html ]] ||
    [[ -n $(find ui icons package-lock.json -path ui/dist -prune -o -type f -newer ui/dist/index.html -print -quit) ]]; then
    npm run --silent build
  fi
}

# All that is needed to build the window and drive it on a virtual display.
prepare_window_driver() {
  want_compiler
  want_webview
  want_window_driver
  install_missing_packages
  build_ui
}
