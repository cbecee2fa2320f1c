/* Recognises cells that are not the CUDA C++ that their writer meant them to be. */
#ifndef SOURCE_CELL_MISTAKES_H
#define SOURCE_CELL_MISTAKES_H

#include "base/buf.h"

#include <stdbool.h>

/* The line, counted from 1, on which a program has lost its line breaks; or 0. */
int mistakes_lost_line_breaks(const char *code);

/* Whether what follows a magic's name is code, which belongs on the next line. */
bool mistakes_is_code_not_options(const char *line);

/* For code that failed to build: the line of a magic or a command in it, explained in `out`; or 0.
 */
int mistakes_stray_command(const char *code, struct buf *out);

/* Only to be asked of code that failed to build. */
bool mistakes_is_python(const char *code);

/* The first line with a look-alike of punctuation outside literals, named in `out`; or 0. */
int mistakes_lookalike(const char *code, struct buf *out);

#endif
