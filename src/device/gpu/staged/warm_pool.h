/* What a kernel keeps ready for the next build, and gets ready while the user is typing. */
#ifndef DEVICE_GPU_STAGED_WARM_POOL_H
#define DEVICE_GPU_STAGED_WARM_POOL_H

#include "device/gpu/staged/attempt.h"

/* NULL if JUPYTER_CUDA_PREPARE_SECONDS is 0. The workspace must outlive it. */
struct warm_pool *warm_pool_new(const struct workspace *workspace);
/* These three accept NULL. Preparations start only between a rest and the next wake. */
void warm_pool_free(struct warm_pool *warm_pool);
void warm_pool_rest(struct warm_pool *warm_pool);
void warm_pool_wake(struct warm_pool *warm_pool);

/* The header set with that key, if its headers are as they were. It stays the warm pool's. */
struct header_set *warm_pool_find(struct warm_pool *warm_pool, const char *key);
/* Takes it over. */
void warm_pool_add(struct warm_pool *warm_pool, struct header_set *header_set,
                   const struct host_compiler *compiler);
void warm_pool_discard(struct warm_pool *warm_pool, struct header_set *header_set);

/* An attempt for the caller to free, primed if it can be. The next is primed for the same. */
struct attempt *warm_pool_take_attempt(struct warm_pool *warm_pool, struct header_set *header_set);

#endif
