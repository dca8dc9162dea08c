#!/usr/bin/env bash
# completion_test.sh CLPROVE
set -uo pipefail
clprove=$1
cd "$(dirname "$0")" || exit
# shellcheck source=harness/cli/completion/clprove.bash
source ../../harness/cli/completion/clprove.bash
status=0

# expect COMPLETIONS WORD...
expect() {
  COMP_WORDS=("$clprove" "${@:2}")
  COMP_CWORD=$(($# - 1))
  _clprove "$clprove" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$1" ]] && return
  echo "'${*:2}' completes to '${COMPREPLY[*]}', not '$1'"
  status=1
}

expect check ch
expect '--against --against-global --against-local --against-grid --against-block' check --ag
expect 'real exact' check --float ''
expect CL2.0 check --std CL2
expect 'data-race deadlock division-by-zero' check --allow d
expect ../bench/matmul.cl check --strict ../bench/mat
expect '' check ../bench/bench.s
expect '' run -- ./app --j
exit "$status"
