/* Recognises cells that are not the CUDA C++ that their writer meant them to be. */
#ifndef SOURCE_MISTAKES_H
#define SOURCE_MISTAKES_H

#include "base/buf.h"

#include <stdbool.h>

/* The line, counted from 1, on which a program has lost its line breaks; or 0. */
int mistakes_lost_line_breaks(const char *code);

/* Only to be asked of code that failed to build. */
bool mistakes_is_python(const char *code);

/* The first line with a look-alike of punctuation outside literals, named in `out`; or 0. */
int mistakes_lookalike(const char *code, struct buf *out);

#endif
