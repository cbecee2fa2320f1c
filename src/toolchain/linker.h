/* Which linker a compiler is to use: gold, which is faster, where the two work together. */
#ifndef TOOLCHAIN_LINKER_H
#define TOOLCHAIN_LINKER_H

#include "cache/workspace.h"
#include "process/tool.h"

/*
 * `link` is a command that has not started, and whose first word is the compiler. Appends the
 * option for a faster linker, unless the command names one. The first time for a compiler, it tries
 * them.
 */
void linker_choose(const struct workspace *workspace, struct tool *link);

#endif
