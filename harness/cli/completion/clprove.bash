# Bash completion for clprove. Commands, flags and choices are read from its own --help.

_clprove_offer() {
  local word=$1
  shift
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word")
}

_clprove() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} help choices earlier
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]*\) .*/\1/p')
    _clprove_offer "$word" -W "$choices --help --version"
    return
  fi
  # What follows "--" is another program's command line; the default completion takes it.
  for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $earlier != -- ]] || return 0
  done

  help=$("$program" "$command" --help 2>/dev/null) || return 0
  if [[ $previous =~ ^-[-a-zA-Z]+$ ]]; then
    choices=$(sed -n "s/^  ${previous}\(, -.\)\? \([^ ]\+\).*/\2/p" <<<"$help")
  else
    choices=
  fi
  case $choices in
    DIR) _clprove_offer "$word" -d ;;
    KIND)
      _clprove_offer "$word" -W "data-race benign-race barrier-divergence deadlock out-of-bounds
        misaligned uninitialized-read division-by-zero signed-overflow undefined-behavior
        assertion wrong-result non-finite"
      ;;
    'D|none' | D) _clprove_offer "$word" -W "cpu gpu none" ;;
    [a-z]*\|* | CL*) _clprove_offer "$word" -W "${choices//|/ }" ;;
    '')
      if [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(-[-a-zA-Z]*[a-zA-Z]\)\([, ].*\)\?$/\1/p' <<<"$help")
        _clprove_offer "$word" -W "$choices --help"
      elif [[ $command == check || $command == new ]]; then
        _clprove_offer "$word" -o plusdirs -f -X '!*.cl'
        _clprove_offer "$word" -f -X '!*.cu'
        _clprove_offer "$word" -f -X '!*.cuh'
      fi
      ;;
  esac
}

complete -o default -o filenames -F _clprove clprove
