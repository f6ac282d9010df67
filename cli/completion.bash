# Bash completion for memprof. The words come from the command's own help.

# Prints the first word of each entry in the list that follows a heading of the help.
_memprof_listed() {
  sed -En "/^($1):\$/,/^\$/ p" | sed -En 's/^  ([a-z][^ ]*).*/\1/p'
}

_memprof() {
  local memprof=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words='' prefix='' help index

  # Bash makes a word of its own of the = in --format=json.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)); then
    words="$("$memprof" --help 2>/dev/null | _memprof_listed Commands) --help --version"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    return
  fi
  for ((index = 2; index < COMP_CWORD; index++)); do
    [[ ${COMP_WORDS[index]} == -- ]] && return
  done

  help=$("$memprof" "$command" --help 2>/dev/null)
  case $previous in
    --format | -f) words='text json csv gcc markdown' ;;
    --color) words='auto always never' ;;
    --by | -b) words='total function loop object region' ;;
    --cpu) words=$("$memprof" cpu --help | _memprof_listed Presets) ;;
    --analyses)
      words=$(_memprof_listed Analyses <<<"$help")
      prefix=${current%"${current##*,}"}
      ;;
    *)
      if [[ $current == -* ]]; then
        words=$(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p' <<<"$help")
      elif ((COMP_CWORD == 2)); then
        words=$(_memprof_listed 'Tables|Formats|Presets' <<<"$help")
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${current#"$prefix"}")
}

# With no word to offer, bash offers files.
complete -o default -F _memprof memprof
