# shellcheck shell=bash
# What the other scripts share. Sourcing it moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2

cache=${TCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tce}
# tce looks here too.
export tools=$cache/tools

say() { echo "tce: $*" >&2; }

die() {
  say "$@"
  exit 2
}

has() { command -v "$1" >/dev/null; }

require_prerequisites() {
  has cargo || die "\`cargo\` was not found; install Rust 1.89 or later with rustup"
  has "${CXX:-c++}" || die "no C++ compiler was found; install one (on Debian, \`apt install g++\`)"
  has "${JAVA_HOME:+$JAVA_HOME/bin/}javac" ||
    die "\`javac\` was not found; install a JDK (on Debian, \`apt install default-jdk-headless\`) or set JAVA_HOME"
  # A compiler given as a directory may need nothing from Maven.
  [[ -d ${TCE_KOTLIN:-} ]] || has mvn || die "\`mvn\` was not found; install Maven (on Debian, \`apt install maven\`)"
}

require_cargo_fuzz() {
  cargo fuzz --version >/dev/null 2>&1 && return
  say "installing cargo-fuzz with \`cargo install\`"
  cargo install --quiet --locked --debug --config profile.dev.debug=false cargo-fuzz || die "cannot install cargo-fuzz; check the network and Cargo's registry settings"
}

require_shellcheck() {
  PATH=$PATH:$tools/shellcheck/bin
  has shellcheck || install_packages shellcheck || install_from_conda_forge "$tools/shellcheck" shellcheck ||
    die "shellcheck was not found; install it"
}

# A Cargo command as `cargo install` sees the crate: without the nightly features that cargo-fuzz gets.
# That setting rebuilds many dependencies, hence a directory of its own.
on_stable() {
  RUSTC_BOOTSTRAP=-1 cargo "$1" --locked --target-dir target/stable "${@:2}"
}

# Installs Debian packages, if that needs no password. Fails otherwise.
install_packages() {
  local as_root=()
  has apt-get || return 1
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 1
    as_root=(sudo -n)
  fi
  say "installing $* with apt-get"
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Installs conda-forge packages into the directory $1.
install_from_conda_forge() {
  local prefix=$1 client
  shift
  for client in micromamba mamba conda; do
    has "$client" || continue
    say "installing $* from conda-forge into $prefix"
    rm -rf "$prefix"
    mkdir -p "$(dirname "$prefix")" &&
      "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2
    return
  done
  return 1
}

# Installs npm packages into $tools/$1, unless that is there.
install_from_npm() {
  local prefix=$tools/$1
  shift
  [[ ! -d $prefix/node_modules/.bin ]] || return 0
  say "installing $* with npm into $prefix"
  npm install --silent --no-audit --no-fund --prefix "$prefix" "$@"
}
