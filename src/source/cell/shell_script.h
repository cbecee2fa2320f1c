/* What a shell line of an old notebook is up to. Reads it roughly, and runs nothing. */
#ifndef SOURCE_CELL_SHELL_SCRIPT_H
#define SOURCE_CELL_SHELL_SCRIPT_H

#include "base/strv.h"

/* Appends the word that names the program of each command in the script. */
void shell_script_list_programs(const char *script, struct strv *programs);

/* Whether it would remove or replace the machine's CUDA toolkit or GPU driver. */
bool shell_script_endanger_cuda(const char *line);

/* If any path starts with /content, returns the script with $`variable` there; else NULL. */
char *shell_script_redirect_content(const char *script, const char *variable);

#endif
