#!/usr/bin/env bash
# Before a release: installs the command from git, from its packages and with pip, and runs the
# built-in study with each, outside the checkout. It takes some minutes, so `.ci/run` leaves it out.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$work/target}
cd "$work"

# The fuzzers are a workspace of their own, which no other check compiles.
cargo check --quiet --manifest-path "$root/fuzz/Cargo.toml"

cargo install --quiet --locked --git "file://$root" --root from-git boollearn

# The registry's `oracles` and `harness` are other projects, so each package is patched in.
cargo package --quiet --locked --no-verify --manifest-path "$root/Cargo.toml"
patches=()
for crate in "$root"/crates/*; do
    name=$(basename "$crate")
    mkdir "$name"
    tar -xzf "$CARGO_TARGET_DIR/package/$name"-[0-9]*.crate -C "$name" --strip-components 1
    [[ $name == boollearn ]] || patches+=(--config "patch.crates-io.$name.path='$work/$name'")
done
cargo install --quiet --path boollearn --root from-packages "${patches[@]}"

# The Python package holds the command too. Its tests must pass against what was installed.
# Older versions of pip refuse a URL with no host.
python3 -m venv from-pip
from-pip/bin/pip install --quiet --disable-pip-version-check "boollearn[test] @ git+file://localhost$root"
from-pip/bin/pytest --quiet -p no:cacheprovider "$root/python/tests"

for copy in from-git from-packages from-pip; do
    echo "$copy"
    time "$copy/bin/boollearn" experiment --out "$copy/results" "$@" | tail -n 1
done
