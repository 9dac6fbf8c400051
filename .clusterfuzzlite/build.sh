#!/usr/bin/env bash
# Leaves in $OUT the target with all that it needs, for ClusterFuzzLite and OSS-Fuzz.
set -euo pipefail
cd "$SRC/tce"

if [[ ${SANITIZER:-address} != address || ${FUZZING_ENGINE:-libfuzzer} != libfuzzer ]]; then
  echo "tce: only libFuzzer with the address sanitizer is supported; the coverage is the Kotlin compiler's" >&2
  exit 1
fi

# The platform's flags would instrument our own code, and its libFuzzer may not be the release that
# the target is written against. cargo-fuzz adds AddressSanitizer itself.
unset RUSTFLAGS CC CXX CFLAGS CXXFLAGS CUSTOM_LIBFUZZER_PATH CUSTOM_LIBFUZZER_STD_CXX RUSTC_BOOTSTRAP
cargo fuzz build tce
cp "${CARGO_TARGET_DIR:-fuzz/target}/x86_64-unknown-linux-gnu/release/tce" "$OUT/tce"

bundle=$OUT/tce-toolchain
rm -rf "$bundle"
ASAN_OPTIONS=detect_odr_violation=0 TCE_CONFIG=.clusterfuzzlite/tce.toml "$OUT/tce" --tce-bundle="$OUT"
cp .clusterfuzzlite/tce.toml "$bundle/"
cp "$(command -v node)" "$bundle/node"
jdk=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}
mkdir "$bundle/jdk"
tar -C "$jdk" --dereference --exclude=src.zip --exclude='libatk-wrapper*' -c bin conf lib release |
  tar -C "$bundle/jdk" -x

"$jdk/bin/jar" --create --no-manifest --file "$OUT/tce_seed_corpus.zip" -C corpus .
cat dictionaries/*.dict >"$OUT/tce.dict"
cp .clusterfuzzlite/tce.options "$OUT/"
chmod -R a+rX "$OUT"
