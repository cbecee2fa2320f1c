/* The folder and the tools of one staged build. Its front ends may start before its source exists.
 */
#ifndef DEVICE_GPU_STAGED_ATTEMPT_H
#define DEVICE_GPU_STAGED_ATTEMPT_H

#include "device/gpu/staged/header_set.h"

struct attempt {
    struct loop *loop;
    struct header_set *header_set; /* borrowed */
    char *folder;
    struct tool tools[STAGE_COUNT];
    struct watch wake; /* fires when a tool has ended; its callback is the owner's to set */
};

/* NULL if its files cannot be written. `identity` tells its private names from other objects'. */
struct attempt *attempt_new(const struct workspace *workspace, struct header_set *header_set,
                            const char *identity);
/* Accepts NULL. Never waits. */
void attempt_free(struct attempt *attempt);

/* The stage's tool, filled in afresh and not started. */
struct tool *attempt_prepare(struct attempt *attempt, enum stage stage);

/* Has the front end read the prelude, or as much as fits in that memory, and wait. */
void attempt_prime(struct attempt *attempt, enum side side, const char *hold_library,
                   long megabytes);
/* The memory of a front end that has come to wait; 0 before; -1 if it is not running. */
long attempt_held_megabytes(const struct attempt *attempt, enum side side);

/* Puts the text that follows the prelude where that side's front end will read it. */
bool attempt_give_body(struct attempt *attempt, enum side side, const char *body, size_t length);
/* Once its input is there: lets the front end go on, or starts it. */
void attempt_translate(struct attempt *attempt, enum side side);

/* A primed front end's files and messages are complete before its process is gone. */
bool attempt_has_succeeded_early(const struct attempt *attempt, enum side side);

#endif
