#!/bin/sh
# Installs `conure` in each way that a user can, and runs a program with it from another folder.
# The builds are unoptimised and share their dependencies. The git URL gives what is committed.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$project/target}"

install_and_run() {
    way=$1
    shift
    cargo install --quiet --debug --root "$scratch/$way" "$@"
    printf ".include 'cclass.pasm'\n.sub main\nsay .CCLASS_UPPERCASE\n.end\n" >"$scratch/a.pir"
    test "$(cd "$scratch" && "$way/bin/conure" a.pir)" = 1
    echo "ok: $way"
}

cd "$project"
install_and_run checkout --locked --path vm/cli
install_and_run git --locked --git "file://$project" conure-cli

cargo package --quiet --allow-dirty --no-verify -p conure-pbc -p conure-pir -p conure -p conure-cli
version=$(cargo pkgid -p conure | sed 's/.*[#@]//')
for crate in conure-pbc conure-pir conure conure-cli; do
    tar -xzf "$CARGO_TARGET_DIR/package/$crate-$version.crate" -C "$scratch"
done
set --
for crate in conure-pbc conure-pir conure; do
    set -- "$@" --config "patch.crates-io.$crate.path='$scratch/$crate-$version'"
done
install_and_run crates --path "$scratch/conure-cli-$version" "$@"
