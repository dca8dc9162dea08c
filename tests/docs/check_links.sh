#!/usr/bin/env bash
# check_links.sh CHECKOUT: every relative link in the manual leads to a file, and the README links
# to every page.
set -uo pipefail
cd "$1" || exit
status=0
for page in README.md docs/*.md; do
  while read -r target; do
    [[ -e $(dirname "$page")/$target ]] && continue
    echo "$page links to $target, which does not exist"
    status=1
  done < <(sed "/^\`\`\`/,/^\`\`\`/d; s/\`[^\`]*\`//g" "$page" | grep -oP '\]\(\K[^):#]+(?=[)#])')
  [[ $page == README.md ]] || grep -qF "($page)" README.md && continue
  echo "README.md does not link to $page"
  status=1
done
exit "$status"
