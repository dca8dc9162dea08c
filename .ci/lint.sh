#!/usr/bin/env bash
# lint.sh [FILE...]: checks the given files, or all, from the root of a checkout with a configured
# build/. A clean clang-tidy run is remembered by the contents of the source and of the headers of
# ours that it reads, so any checkout can skip it.
set -euo pipefail

clean=${XDG_CACHE_HOME:-$HOME/.cache}/clprove/lint
# The build's flags are GCC's, and Clang does not know all of its warnings.
tidy=(clang-tidy -p build --quiet --extra-arg=-Wno-unknown-warning-option)
mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard --error-unmatch -- "$@")
wait $!

# matching REGEX: the files that match it, each ended by a NUL.
matching() { printf '%s\0' "${files[@]}" | { grep -zE "$1" || true; }; }

# Prints a line for each source that the build compiles: it, and then our headers that it reads.
list_inputs() {
  "$(dirname "$(readlink -f "$(command -v clang-tidy)")")/clang-scan-deps" \
    -compilation-database build/compile_commands.json 2>/dev/null |
    awk -v root="$(pwd -P)/" '
      { for (i = 1; i <= NF; i++) if (index($i, root) == 1) printf "%s ", substr($i, length(root) + 1) }
      !/\\$/ { print "" }'
}

# Prints "RECORD FILE" pairs for the sources that are not known to be clean, each word ended by a NUL.
list_pending() {
  local -A inputs
  local -a words
  local file record setup
  setup=$(clang-tidy --version | grep version && cat .clang-tidy harness/cmake/Layers.cmake)
  while read -ra words; do
    ((${#words[@]} == 0)) || inputs[${words[0]}]=${words[*]}
  done < <(list_inputs)
  while IFS= read -rd '' file; do
    record=/dev/null
    if [[ -v inputs[$file] ]]; then
      read -ra words <<<"${inputs[$file]}"
      record=$clean/$({ echo "$setup" && sha256sum "${words[@]}"; } | sha256sum | cut -c 1-64)
      [[ ! -e $record ]] || continue
    fi
    printf '%s\0' "$record" "$file"
  done < <(matching '\.cpp$')
}

status=0
matching '\.[ch]pp$' | xargs -0 -r clang-format --dry-run --Werror || status=1
matching '^(dev|\.ci/run)$|\.(ba)?sh$' | xargs -0 -r shellcheck -x || status=1

mkdir -p "$clean"
list_pending | xargs -0 -r -n 2 -P "${LINT_JOBS:-$(nproc)}" bash -c \
  "echo clang-tidy \"\$1\" && ${tidy[*]} \"\$1\" && : >\"\$0\"" \
  2> >(grep -v ' generated\.$' >&2) || status=1
exit "$status"
