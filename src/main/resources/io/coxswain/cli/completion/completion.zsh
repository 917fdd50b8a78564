# Completes coxswain's commands, options and job names in zsh. Run compinit first.
_coxswain() {
  local -a replies
  replies=("${(@f)$(${~words[1]} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null </dev/null)}")
  compset -P 1 '--*='
  if [[ $replies[-1] == :0 ]]; then
    _files
  else
    compadd -M 'm:{a-z}={A-Z}' -- "${(@)replies[1,-2]}"
  fi
}
compdef _coxswain coxswain
