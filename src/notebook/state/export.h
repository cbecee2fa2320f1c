/* The last program that was built, and its form as one file for plain nvcc. */
#ifndef NOTEBOOK_STATE_EXPORT_H
#define NOTEBOOK_STATE_EXPORT_H

#include "device/compilation.h"

/* A zeroed value holds no program. */
struct last_program {
    char *source;
    struct flags flags;
    bool needs_compatibility;
};

/* `source` is the first of the compilation's inputs, or NULL. The `mode_flags` are left out. */
void export_record(struct last_program *program, const char *source,
                   const struct compilation *compilation, const struct flags *mode_flags);

/* Appends the program with the user's headers and other sources written into it. */
void export_write(const struct last_program *program, const char *file_name, struct buf *out);

void export_release(struct last_program *program);

#endif
