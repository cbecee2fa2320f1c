/* The folder and the tools of one staged build. Its front ends may start before its source exists.
 */
#ifndef BUILD_STAGED_STAND_H
#define BUILD_STAGED_STAND_H

#include "build/staged/groundwork.h"

struct stand {
    struct loop *loop;
    struct groundwork *groundwork; /* borrowed */
    char *folder;
    struct tool tools[STAGE_COUNT];
    struct watch wake; /* fires when a tool has ended; its callback is the owner's to set */
};

/* NULL if its files cannot be written. `identity` tells its private names from other objects'. */
struct stand *stand_new(const struct builder *builder, struct groundwork *groundwork,
                        const char *identity);
/* Accepts NULL. Never waits. */
void stand_free(struct stand *stand);

/* The stage's tool, filled in afresh and not started. */
struct tool *stand_prepare(struct stand *stand, enum stage stage);

/* Has the front end read the prelude, or as much as fits in that memory, and wait. */
void stand_prime(struct stand *stand, enum side side, const char *hold_library, long megabytes);
/* The memory of a front end that has come to wait; 0 before; -1 if it is not running. */
long stand_held_megabytes(const struct stand *stand, enum side side);

/* Puts the text that follows the prelude where that side's front end will read it. */
bool stand_give_body(struct stand *stand, enum side side, const char *body, size_t length);
/* Once its input is there: lets the front end go on, or starts it. */
void stand_translate(struct stand *stand, enum side side);

#endif
