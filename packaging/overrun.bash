# Bash completion. Commands and options come from the program's help; anything else is a file.
_overrun() {
  local word=${COMP_WORDS[COMP_CWORD]} commands command= earlier
  commands=$("$1" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
  for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $earlier == -- ]] && return
    [[ -z $command && $'\n'$commands$'\n' == *$'\n'"$earlier"$'\n'* ]] && command=$earlier
  done
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$("$1" $command --help | sed -n 's/^  \(--[a-z-]*\).*/\1/p')" -- "$word")
  elif [[ -z $command && $3 != --cache && $3 != --policy ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
  fi
}
complete -o default -F _overrun overrun
