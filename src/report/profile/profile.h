/* What a device did during one run, read from its profile events. Times are in nanoseconds. */
#ifndef REPORT_PROFILE_PROFILE_H
#define REPORT_PROFILE_PROFILE_H

#include "report/layout/view.h"

struct profile_row {
    const json_t *event;
    char *name;
    bool is_kernel;
    long long calls, time;
};

struct profile_span {
    long long stream; /* 0 for the default one, -1 for several */
    size_t row;
    long long start, length, busy;
};

/* Borrows from the events. */
struct profile {
    struct profile_row *rows; /* the longest first */
    size_t row_count;
    struct profile_span *spans;
    size_t span_count;
    long long lost;
    const char *device;  /* the name of the one that made it, or NULL */
    bool is_cut_short;   /* a process began one and never sent it */
    const char *failure; /* or NULL */
};

/* The rows' names must have been demangled. */
struct profile profile_read(const json_t *events);
void profile_release(struct profile *profile);

/* A member of a row's event, and an item of an array in one. Nonsense counts as 0. */
long long profile_row_number(const struct profile_row *row, const char *key);
long long profile_item(const json_t *array, size_t index);

/* The colour of a row, in the table and in the timeline. */
const char *profile_colour(size_t row);

#endif
