# Completes coxswain's commands, options and job names in bash.
_coxswain() {
  local line=${COMP_LINE:0:COMP_POINT} words reply
  # COMP_WORDS is split at "=" too, so the line is split again, at blanks only.
  read -ra words <<<"$line"
  [[ $line == *[[:blank:]] ]] && words+=("")
  COMPREPLY=()
  while IFS= read -r reply; do
    case $reply in
      :0) compopt -o default ;;
      :*) ;;
      *) COMPREPLY+=("$reply") ;;
    esac
  done < <("${words[0]/#\~/$HOME}" __complete "${words[@]:1}" 2>/dev/null </dev/null)
}
complete -F _coxswain coxswain
