/* Builds the variants of a sweep side by side, each in a process of its own. */
#ifndef NOTEBOOK_EXECUTE_VARIANTS_H
#define NOTEBOOK_EXECUTE_VARIANTS_H

#include "notebook/execute/cell_build.h"

/* The subcommand that those processes run. */
#define VARIANT_COMMAND "build-variant"

struct variant {
    size_t number; /* in the grid */
    char *program;
    json_t *answer; /* NULL until its build has ended */
    bool is_taken;  /* by variants_next() */
    struct tool tool;
};

struct variants;

/* Starts on the build's latest try, which has been set up and not compiled. It borrows the build.
 */
struct variants *variants_start(struct cell_build *build, const char *source);
/* Accepts NULL. */
void variants_free(struct variants *variants);

/*
 * Waits for one that builds, or until it is plain that none will, and gives the build's compilation
 * that one's messages.
 */
enum failure variants_await_first(struct variants *variants);
/* False after an interrupt. */
bool variants_await_all(struct variants *variants);
/* Waits for one whose build has ended, and returns each only once. NULL at the end, or interrupted.
 */
const struct variant *variants_next(struct variants *variants);

enum failure variant_failure(const struct variant *variant);

/* In such a process: builds what the file asks for, and puts the answer in its place. */
bool variant_build(struct notebook *notebook, const char *request_path);

#endif
