#!/bin/sh
# Writes the tablet app to a folder, ready for any static server: sh assemble.sh FOLDER [TASKS]
set -eu
here=$(dirname "$0")
library=$(mktemp -d)
trap 'rm -r "$library"' EXIT

mkdir -p "$1"
pyfluency build --target wasm32-wasi -o "$library"
pyfluency export --task "${2:-animals,fruits,vegetables,clothing,letter_f}" -o "$1/tasks.pfm"
cp "$library/lib/pyfluency.js" "$library/lib/pyfluency.wasm" "$here"/*.html "$here"/*.css "$here"/*.js "$1"
cat "$library/lib/NOTICE" "$library/lib/LICENSE" >"$1/NOTICE.txt"

files=$(cd "$here" && echo ./*.html ./*.css ./*.js pyfluency.js pyfluency.wasm tasks.pfm NOTICE.txt)
version=$(cd "$1" && cat $files | cksum | tr ' ' -)
sed "s|@VERSION@|$version|; s|@FILES@|$files|" "$here/offline.js" >"$1/offline.js"
