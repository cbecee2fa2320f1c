/* The subcommands. Each gets the words after its name, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "base/strv.h"

enum { EXIT_USAGE = 2 };

typedef int command_function(const struct strv *words);

command_function command_kernel, command_run, command_doctor, command_install, command_uninstall,
    command_nbgrader;

/* Not for users: see PREBUILD_COMMAND and VARIANT_COMMAND. */
command_function command_prebuild, command_build_variant;

/* What the program does when the notebook's shell calls it by these names. */
command_function command_nvcc, command_nvprof, command_nvidia_smi;

/* Prints "jupyter-cuda: ..." on stderr, and returns `status`. */
int command_fail(int status, const char *format, ...) PRINTF_LIKE(2);

#endif
