/*
 * What the kernel asks of the live process: a file of KEY=VALUE strings, each ended by a NUL.
 * docs/internals/live.md lists the keys.
 */
#ifndef JC_LIVE_REQUEST_H
#define JC_LIVE_REQUEST_H

#include <stdbool.h>

/* Runs the statement that follows for each value of that key in the latest request. */
#define JC_REQUEST_FOREACH(key, value)                                                             \
    for (const char *(value) = jc_request_next(key, NULL); (value);                                \
         (value) = jc_request_next(key, value))

/* Also takes on its folder, environment and stdin. */
bool jc_request_read(const char *path);

/* The first value after NULL, and then the one after each that it returned; NULL at the end. */
const char *jc_request_next(const char *key, const char *value);

/* "" and 0 if there is none. */
const char *jc_request_text(const char *key);
long jc_request_number(const char *key);

/* Whether the name that `stamp` starts with is a part of the symbol; or is the part that it names.
 */
bool jc_request_stamp_is_within(const char *stamp, const char *symbol);
bool jc_request_stamp_names(const char *stamp, const char *symbol);

#endif
