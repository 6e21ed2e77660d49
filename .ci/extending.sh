#!/usr/bin/env bash
# Runs the shell blocks of docs/guide/extending.md, in order, in a scratch copy of the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{checkout,.cargo,target/debug/deps}
git ls-files -z | tar --null --files-from - --create | tar --extract --directory "$scratch/checkout"

# The libraries that the tests built are copied, as a shared directory would be left with the
# scratch copy's code in it. Our own crates are rebuilt, unoptimised, which is quickest.
built=${CARGO_TARGET_DIR:-target}/debug
if [[ -d $built/deps ]]; then
    cp -a "$built"/{.fingerprint,build} "$scratch/target/debug"
    find "$built/deps" \( -name 'lib*' -o -name '*.d' \) -exec cp -at "$scratch/target/debug/deps" {} +
fi
export CARGO_TARGET_DIR=$scratch/target CARGO_INCREMENTAL=0
{
    printf '[profile.dev]\nopt-level = 1\ndebug = false\n'
    for crate in crates/*; do
        printf 'package.%s.opt-level = 0\n' "${crate#crates/}"
    done
} >"$scratch/.cargo/config.toml"

cd "$scratch/checkout"
sed -i 's/ --release//' .cargo/config.toml
awk '/^```/ { inside = $0 == "```sh"; next } inside' docs/guide/extending.md | sed 's/ --release//' >../steps.sh
bash -eux ../steps.sh

# Each thing that was plugged in ran and learned. A PAC learner may miss a share δ of 0.1.
succeeded() {
    python3 - "$@" <<'END'
import csv, sys
path, column, name = sys.argv[1:]
results = [row["success"] for row in csv.DictReader(open(path)) if row[column] == name]
assert results and results.count("true") >= 0.9 * len(results), (name, results)
END
}
succeeded results/grower/trials.csv learner grower
succeeded results/climber/trials.csv learner climber
succeeded ../my-study/results/study/trials.csv learner memorise
succeeded ../my-study/results/study/trials.csv liar odd-places
succeeded ../my-study/results/study/trials.csv distribution mostly-zeros
