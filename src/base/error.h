/* Why something failed, in words fit to show a user. Needs no release. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/alloc.h"

#include <stdbool.h>

struct error {
    char message[2048];
};

/* Both return false, so that a function can fail with `return error_set(err, ...)`. */
bool error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2);
/* Adds ": " and the text of errno. */
bool error_set_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2);

#endif
