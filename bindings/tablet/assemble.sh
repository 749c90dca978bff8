#!/bin/sh
# Writes the tablet app to a folder, ready for any static server: sh assemble.sh FOLDER [TASKS]...
# Each TASKS is such as animals,letter_f; or with a language, animals:es or animals:en,es.
set -eu
here=$(dirname "$0")
library=$(mktemp -d)
trap 'rm -r "$library"' EXIT

folder=$1
shift
[ $# -gt 0 ] || set -- animals,fruits,vegetables,clothing,letter_f
mkdir -p "$folder"
pyfluency build --target wasm32-wasi -o "$library"
models=
for tasks; do
  model=tasks-$(echo "$tasks" | tr :, --).pfm
  language=$(echo "$tasks:" | cut -d: -f2)
  pyfluency export --task "${tasks%%:*}" ${language:+--language "$language"} -o "$folder/$model"
  models="$models $model"
done
echo "$models" >"$folder/models.txt"
cp "$library/lib/pyfluency.js" "$library/lib/pyfluency.wasm" "$here"/*.html "$here"/*.css "$here"/*.js "$folder"
cat "$library/lib/NOTICE" "$library/lib/LICENSE" >"$folder/NOTICE.txt"

files=$(cd "$here" && echo ./*.html ./*.css ./*.js pyfluency.js pyfluency.wasm models.txt $models NOTICE.txt)
version=$(cd "$folder" && cat $files | cksum | tr ' ' -)
sed "s|@VERSION@|$version|; s|@FILES@|$files|" "$here/offline.js" >"$folder/offline.js"
