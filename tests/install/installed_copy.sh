#!/usr/bin/env bash
# An installed copy, moved elsewhere, runs the whole flow, and the example builds against it and agrees with it.
#
#   installed_copy.sh SOURCE_FOLDER BUILD_FOLDER
set -euo pipefail
source=$1 build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix first >/dev/null
mv first prefix
metarnn=$work/prefix/bin/metarnn
if readelf --dynamic "$metarnn" prefix/lib/metarnn/torch.so prefix/lib/libmetarnn.so | grep -F -e "$source" -e "$build"; then
  echo "the installed copy points into the checkout" && exit 1
fi
if ldd "$metarnn" | grep -E 'torch|cuda|cublas'; then echo "the program loads more than scoring needs" && exit 1; fi

METARNN=$metarnn "$source/scripts/demo" demo >demo.log
grep -E '^ +[0-9XY]+:[0-9]+ +[ACGT]+>[ACGT]+ .* [01]' demo.log

cmake -S "$source/examples/lookup" -B example -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build example >/dev/null
"$metarnn" score --quiet --store demo/store.h5 --model demo/snv.h5 --transcripts all -o scores.tsv
read -r chromosome position ref alt _ < <(sed -n 1000p scores.tsv)
example/lookup demo/scores.h5 demo/snv.h5 demo/store.h5 "$chromosome" "$position" "$ref" "$alt" >found.tsv
for route in table model; do
  grep -P "^$chromosome\t$position\t$ref\t$alt\t" scores.tsv | cut -f 7- | sed "s/^/$route\t/"
done | diff - found.tsv

# Without its training component it still scores, and says what it lacks.
rm -r prefix/lib/metarnn
"$metarnn" score --quiet --store demo/store.h5 --model demo/snv.h5 --transcripts all | cmp - scores.tsv
if "$metarnn" train snv --data demo/snv-data.h5 -o again.h5 2>error.log; then exit 1; fi
grep LibTorch error.log
