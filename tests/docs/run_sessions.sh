#!/usr/bin/env bash
# run_sessions.sh CHECKOUT BIN PAGE: runs the `console` blocks of a page in one shell, in a scratch
# copy of the examples. A command starts with "$ " and goes on after a backslash. The lines below it
# must appear in its output in that order, but for times; "…" stands for lines left out.
set -uo pipefail
page=$1/$3
fence='```'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/docs" "$scratch/build"
cp -r "$1/docs/examples" "$scratch/docs"
ln -s "$2" "$scratch/build/bin"
PATH=$2:$PATH
cd "$scratch" || exit

without_times() { sed -E 's/[0-9.]+ m?s\b/TIME/g; s/ +$//'; }

commands=0 failures=0 command='' expected=()

run_pending() {
  [[ -n $command ]] || return 0
  local -a actual
  local line next=0
  # A command that shows no output has only its status to be judged by.
  eval "$command" >"$scratch/.output" 2>&1 </dev/null || ((${#expected[@]} > 0)) ||
    expected=('(success)')
  mapfile -t actual < <(without_times <"$scratch/.output")
  ((++commands))
  for line in "${expected[@]}"; do
    line=$(without_times <<<"$line")
    [[ $line =~ ^\ *(…)?$ ]] && continue
    while ((next < ${#actual[@]})) && [[ ${actual[next]} != "$line" ]]; do ((++next)); done
    ((next++ < ${#actual[@]})) && continue
    printf '$ %s\nlacks the line\n%s\nin its output:\n' "$command" "$line"
    cat "$scratch/.output"
    ((++failures))
    break
  done
  command='' expected=()
}

while IFS= read -r text; do
  if [[ $command == *\\ ]]; then
    command+=$'\n'$text
  elif [[ $text == '$ '* || $text == "$fence"* ]]; then
    run_pending
    [[ $text == '$ '* ]] && command=${text#'$ '}
  else
    expected+=("$text")
  fi
done < <(sed -n "/^${fence}console/,/^$fence/p" "$page")

echo "$commands commands, $failures wrong"
((commands > 0 && failures == 0))
