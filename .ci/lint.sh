#!/usr/bin/env bash
# lint.sh [FILE...]: checks the given files, or all, from the root of a checkout with a configured
# build/. clang-tidy reads the translation units that the build compiles, a layer at a time. A clean
# run is remembered by the contents of the files of ours that it read, so any checkout can skip it.
set -euo pipefail

clean=${XDG_CACHE_HOME:-$HOME/.cache}/clprove/lint
# The build's flags are GCC's, and Clang does not know all of its warnings.
tidy=(clang-tidy -p build --quiet --extra-arg=-Wno-unknown-warning-option
  --extra-arg=-Qunused-arguments)
mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard --error-unmatch -- "$@")
wait $!

# matching REGEX: the files that match it, each ended by a NUL.
matching() { printf '%s\0' "${files[@]}" | { grep -zE "$1" || true; }; }

# Prints a line for each translation unit of the build: it, and then our files that it reads.
list_inputs() {
  "$(dirname "$(readlink -f "$(command -v clang-tidy)")")/clang-scan-deps" \
    -compilation-database build/compile_commands.json 2>/dev/null |
    awk -v root="$(pwd -P)/" '
      { for (i = 1; i <= NF; i++) if (index($i, root) == 1) printf "%s ", substr($i, length(root) + 1) }
      !/\\$/ { print "" }'
}

# Prints "RECORD FILE" pairs for the translation units that hold one of the sources and are not known
# to be clean, each word ended by a NUL. A source that the build does not compile is read by itself.
list_pending() {
  local -A is_asked is_built
  local -a words
  local file record setup is_needed
  setup=$(clang-tidy --version | grep version && cat .clang-tidy harness/cmake/Layers.cmake)
  while IFS= read -rd '' file; do is_asked[$file]=1; done < <(matching '\.cpp$')
  while read -ra words; do
    is_needed=
    for file in "${words[@]}"; do
      [[ ! -v is_asked[$file] ]] || is_needed=1 is_built[$file]=1
    done
    [[ -n $is_needed ]] || continue
    record=$({ echo "$setup" && sha256sum "${words[@]}"; } | sha256sum)
    [[ -e $clean/${record::64} ]] || printf '%s\0' "$clean/${record::64}" "${words[0]}"
  done < <(list_inputs)
  for file in "${!is_asked[@]}"; do
    [[ -v is_built[$file] ]] || printf '%s\0' /dev/null "$file"
  done
}

status=0
matching '\.[ch]pp$' | xargs -0 -r clang-format --dry-run --Werror || status=1
matching '^(dev|\.ci/run)$|\.(ba)?sh$' | xargs -0 -r shellcheck -x || status=1

mkdir -p "$clean"
list_pending | xargs -0 -r -n 2 -P "${LINT_JOBS:-$(nproc)}" bash -c \
  "echo clang-tidy \"\$1\" && ${tidy[*]} \"\$1\" && : >\"\$0\"" \
  2> >(grep -v ' generated\.$' >&2) || status=1
exit "$status"
