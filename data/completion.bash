# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# Completion for nircheck. Commands, options, targets, passes and checks are asked of the program,
# as they differ with the Mesa that it was built against.

# _nircheck_names PROGRAM targets|passes|checks
_nircheck_names() {
   "$1" list "$2" 2> /dev/null | grep -v 'not built' | grep -o '^[a-z][a-zA-Z0-9_-]*'
}

_nircheck() {
   local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} words before=
   [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}

   if [ "$COMP_CWORD" = 1 ]; then
      words="$("$program" --help 2> /dev/null | sed -n 's/^  \([a-z]*\) .*/\1/p') --help --version"
   elif [[ $word = -* ]]; then
      words="$("$program" "$command" --help 2> /dev/null |
         sed -n 's/^  \(-., \)\{0,1\}\(-[^ ]*\).*/\2/p') --help"
   else
      case $previous in
      --target) words=$(_nircheck_names "$program" targets) ;;
      --checks) words=$(_nircheck_names "$program" checks) ;;
      --passes | --focus | --stop-before | --stop-after)
         words=$(_nircheck_names "$program" passes)
         ;;
      --address-bits) words='32 64' ;;
      --arg-align) words='driver natural' ;;
      --spec) compopt +o default 2> /dev/null ;;
      list) words='targets passes checks known-bugs' ;;
      *) return ;; # to bash's completion of file names
      esac
      # Only the last item of a list is completed.
      before=${word%"${word##*[,(]}"}
   fi
   mapfile -t COMPREPLY < <(compgen -P "$before" -W "$words" -- "${word#"$before"}")
}

complete -o default -F _nircheck nircheck
