# Completion for bash and zsh. Source this file, or link it as `foldmill` into a folder of bash
# completions. The script comes from the command itself, so the two always agree.
eval "$(foldmill completion)"
