/* Compilers' messages, made fit to show under a cell. */
#ifndef REPORT_FAILURE_DIAGNOSTICS_H
#define REPORT_FAILURE_DIAGNOSTICS_H

#include "base/buf.h"

#include <stdbool.h>

struct diagnostics_rules {
    const char *scratch; /* paths below it are never shown */
    /* If set, warnings in cells other than this one are left out: they were shown there. */
    const char *only_cell;
    /* Optional: a cell's text by its name, or NULL. g++ cannot quote a cell, which is no file. */
    const char *(*text_of_cell)(const void *context, const char *name);
    const void *context;
};

/* Writes places as FILE:LINE, and drops temporary paths, repeats and chatter. */
void diagnostics_tidy(const char *messages, const struct diagnostics_rules *rules, struct buf *out);

/* The first line that is an error, and holds `word` unless that is NULL. To be freed; or NULL. */
char *diagnostics_find_error(const char *messages, const char *word);

/* Whether an error says that this name is not declared. */
bool diagnostics_say_undefined(const char *messages, const char *name);

/* Appends advice on the errors whose cure is known, such as an API that CUDA has removed. */
void diagnostics_advise(const char *messages, struct buf *out);

#endif
