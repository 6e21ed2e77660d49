#!/usr/bin/env bash
# Builds the Python package in place, lints its Rust, and runs its tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ -v VIRTUAL_ENV ]] || python3 -m venv target/lint
export VIRTUAL_ENV=${VIRTUAL_ENV:-$PWD/target/lint} CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
export PATH=$VIRTUAL_ENV/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
python3 -m pip install --quiet --no-compile maturin numpy pandas polars pyarrow pytest scikit-learn

cargo fmt --manifest-path python/Cargo.toml --check
# Clippy stands in for the compiler, so that the libraries are not checked and then built again.
RUSTC_WORKSPACE_WRAPPER=clippy-driver maturin develop --locked -- -D warnings
pytest --quiet "$@"
