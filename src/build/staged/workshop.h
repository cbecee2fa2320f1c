/* What a kernel keeps ready for the next build, and gets ready while the user is typing. */
#ifndef BUILD_STAGED_WORKSHOP_H
#define BUILD_STAGED_WORKSHOP_H

#include "build/staged/stand.h"

/* NULL if JUPYTER_CUDA_PREPARE_SECONDS is 0. The builder must outlive it. */
struct workshop *workshop_new(const struct builder *builder);
/* These three accept NULL. Preparations start only between workshop_rest() and workshop_wake(). */
void workshop_free(struct workshop *workshop);
void workshop_rest(struct workshop *workshop);
void workshop_wake(struct workshop *workshop);

/* The groundwork with that key, if its headers are as they were. It stays the workshop's. */
struct groundwork *workshop_find(struct workshop *workshop, const char *key);
/* Takes it over. */
void workshop_add(struct workshop *workshop, struct groundwork *groundwork,
                  const struct host_compiler *compiler);
void workshop_discard(struct workshop *workshop, struct groundwork *groundwork);

/* A stand for the caller to free, primed if it can be. The next is primed for the same. */
struct stand *workshop_take_stand(struct workshop *workshop, struct groundwork *groundwork);

#endif
