/* The notebook's shell: ! lines, and the magics that hand their text to another program. */
#ifndef NOTEBOOK_MAGICS_SHELL_H
#define NOTEBOOK_MAGICS_SHELL_H

#include "notebook/magics/magic.h"

/* A bad exit status is only noted. */
bool shell_run_line(struct cell *cell, const char *line);

/* magic_command runs the program that the magic is named after, as %ls does. */
magic_function magic_bash, magic_python, magic_script, magic_pip, magic_command;

#endif
