/* The last program that was built, and its form as one file for plain nvcc. */
#ifndef NOTEBOOK_STATE_EXPORT_H
#define NOTEBOOK_STATE_EXPORT_H

#include "device/compilation.h"

#include <time.h>

/* A zeroed value holds no program. */
struct last_program {
    char *source;
    struct flags flags;
    char *folder; /* in which it was built */
    struct timespec when;
    char *live_variable; /* one that it takes from an earlier cell, and so lacks; or NULL */
};

/* A zeroed value is empty. */
struct exported {
    struct buf text;
    struct buf command;
    struct strv inputs;  /* the files that the program was built from */
    struct strv changed; /* those of them that have been written since */
    struct strv missing; /* quoted includes that are no library's, and could not be written in */
};

/* `source` is the first of the compilation's inputs, or NULL. The `own_flags` are left out. */
void export_record(struct last_program *program, const char *source,
                   const struct compilation *compilation, const struct flags *own_flags);

/* The program with the user's headers written into it, and the other sources that fit beside it. */
bool export_write(const struct last_program *program, const char *file_name,
                  struct exported *exported, struct error *err);

void exported_release(struct exported *exported);
void export_release(struct last_program *program);

#endif
