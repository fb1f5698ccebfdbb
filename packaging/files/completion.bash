# Completes voxwatch's commands, flags, choices and settings. Where it has no word, bash offers files.

# What may follow a command, or one of its flags; the command twice gives its first argument's choices.
# It fails for a flag that takes no value.
_voxwatch_words() {
  case $1 in
@CASES@
    *) return 1 ;;
  esac
}

_voxwatch() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} words=
  # Bash breaks a word at = and at a colon.
  if [[ $word == [=:] ]]; then
    word=
  elif [[ $before == [=:] ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if ((COMP_CWORD == 1)); then
    words=$(_voxwatch_words '')
  elif [[ $before == "$command" && $word == -* ]]; then
    words=$(_voxwatch_words "$command")
  elif [[ $before == scenario ]]; then
    words='@SCENARIOS@'
  elif ! words=$(_voxwatch_words "$command $before") && [[ $word == -* ]]; then
    words=$(_voxwatch_words "$command")
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace 2>/dev/null || true; fi
}

complete -o default -F _voxwatch voxwatch
