/* The likeliest next build is an edit of the last one, so that is what it prepares for. */
#include "device/gpu/staged/warm_pool.h"

#include "cache/file_facts.h"
#include "cache/reuse.h"
#include "compile/runtime_library.h"

#include <stdlib.h>
#include <string.h>

static const double LOOK_SECONDS = 0.02;

enum {
    /* Enough for a notebook's definitions, snippets and programs to take turns. */
    MOST_HEADER_SETS = 4,
    /* Of the 400 MB that are promised, some is for reapers and for the text that is read last. */
    HELD_MEGABYTES = 372,
    /* cudafe++ takes most of this before it has read anything. */
    LEAST_FOR_HOST = 200,
    /* With fewer, one thing is prepared at a time. */
    PLENTY_OF_CORES = 4,
};

struct warm_pool {
    const struct workspace *workspace;
    double patience;
    struct header_set *header_sets[MOST_HEADER_SETS]; /* the latest first */
    size_t count;
    char *hold_library;
    struct attempt *primed; /* for the first of them */
    enum { PRIME_DEVICE, PRIME_HOST, AWAIT_HOST, PRIMED } step;
    struct watch look, expiry;
};

static void drop_primed(struct warm_pool *warm_pool)
{
    attempt_free(warm_pool->primed);
    warm_pool->primed = NULL;
}

/* cicc comes first, because more stages wait for it. */
static void prime(struct warm_pool *warm_pool)
{
    struct header_set *header_set = warm_pool->header_sets[0];

    if (warm_pool->step == PRIME_DEVICE) {
        drop_primed(warm_pool);
        warm_pool->primed = attempt_new(warm_pool->workspace, header_set, header_set->key);
        warm_pool->step = warm_pool->primed && warm_pool->hold_library ? PRIME_HOST : PRIMED;
        if (warm_pool->step == PRIME_HOST)
            attempt_prime(warm_pool->primed, SIDE_DEVICE, warm_pool->hold_library, HELD_MEGABYTES);
    } else if (warm_pool->step == PRIME_HOST) {
        long used = attempt_held_megabytes(warm_pool->primed, SIDE_DEVICE);

        if (used > 0 && HELD_MEGABYTES - used >= LEAST_FOR_HOST)
            attempt_prime(warm_pool->primed, SIDE_HOST, warm_pool->hold_library,
                          HELD_MEGABYTES - used);
        if (used)
            warm_pool->step = AWAIT_HOST;
    } else if (warm_pool->step == AWAIT_HOST &&
               attempt_held_megabytes(warm_pool->primed, SIDE_HOST)) {
        warm_pool->step = PRIMED;
    }
}

static void prepare(void *context)
{
    struct warm_pool *warm_pool = context;

    if (!warm_pool->count)
        return;
    prime(warm_pool);
    if (warm_pool->step == PRIMED || tool_core_count() >= PLENTY_OF_CORES)
        header_set_precompile(warm_pool->header_sets[0], warm_pool->workspace->loop);
    if (warm_pool->step != PRIMED)
        warm_pool->look.deadline = loop_now() + LOOK_SECONDS;
}

static void clear(void *context)
{
    struct warm_pool *warm_pool = context;

    while (warm_pool->count)
        warm_pool_discard(warm_pool, warm_pool->header_sets[0]);
}

struct warm_pool *warm_pool_new(const struct workspace *workspace)
{
    double patience = reuse_prepare_seconds();

    if (patience == 0)
        return NULL;

    struct warm_pool *warm_pool = xcalloc(1, sizeof *warm_pool);
    *warm_pool = (struct warm_pool){workspace, patience, .step = PRIMED,
                                    .look = {.fd = -1, .callback = prepare, .context = warm_pool},
                                    .expiry = {.fd = -1, .callback = clear, .context = warm_pool}};
    loop_add(workspace->loop, &warm_pool->look);
    loop_add(workspace->loop, &warm_pool->expiry);
    return warm_pool;
}

void warm_pool_free(struct warm_pool *warm_pool)
{
    if (!warm_pool)
        return;
    clear(warm_pool);
    loop_remove(warm_pool->workspace->loop, &warm_pool->look);
    loop_remove(warm_pool->workspace->loop, &warm_pool->expiry);
    free(warm_pool->hold_library);
    free(warm_pool);
}

void warm_pool_rest(struct warm_pool *warm_pool)
{
    if (!warm_pool)
        return;
    warm_pool->look.deadline = loop_now() + LOOK_SECONDS;
    warm_pool->expiry.deadline = loop_now() + warm_pool->patience;
}

void warm_pool_wake(struct warm_pool *warm_pool)
{
    if (warm_pool)
        warm_pool->look.deadline = warm_pool->expiry.deadline = 0;
}

static void take_out(struct warm_pool *warm_pool, const struct header_set *header_set)
{
    size_t kept = 0;

    for (size_t i = 0; i < warm_pool->count; i++)
        if (warm_pool->header_sets[i] != header_set)
            warm_pool->header_sets[kept++] = warm_pool->header_sets[i];
    warm_pool->count = kept;
}

static void put_first(struct warm_pool *warm_pool, struct header_set *header_set)
{
    if (warm_pool->primed && warm_pool->primed->header_set != header_set)
        drop_primed(warm_pool);
    take_out(warm_pool, header_set);
    for (size_t i = warm_pool->count++; i > 0; i--)
        warm_pool->header_sets[i] = warm_pool->header_sets[i - 1];
    warm_pool->header_sets[0] = header_set;
    warm_pool->step = PRIME_DEVICE;
}

void warm_pool_discard(struct warm_pool *warm_pool, struct header_set *header_set)
{
    if (header_set == warm_pool->header_sets[0]) {
        drop_primed(warm_pool);
        warm_pool->step = PRIMED;
    }
    take_out(warm_pool, header_set);
    header_set_free(header_set);
}

struct header_set *warm_pool_find(struct warm_pool *warm_pool, const char *key)
{
    for (size_t i = 0; i < warm_pool->count; i++) {
        struct header_set *header_set = warm_pool->header_sets[i];

        if (!text_equal(header_set->key, key))
            continue;
        if (file_facts_hold(header_set->facts))
            return header_set;
        warm_pool_discard(warm_pool, header_set);
        break;
    }
    return NULL;
}

void warm_pool_add(struct warm_pool *warm_pool, struct header_set *header_set,
                   const struct host_compiler *compiler)
{
    struct runtime_recipe recipe = {.part = RUNTIME_COMPILER_HOLD};
    struct buf unused = BUF_INIT;

    if (warm_pool->count == MOST_HEADER_SETS)
        warm_pool_discard(warm_pool, warm_pool->header_sets[warm_pool->count - 1]);
    put_first(warm_pool, header_set);
    free(warm_pool->hold_library);
    if (runtime_library(warm_pool->workspace, compiler, &recipe, &warm_pool->hold_library, &unused))
        xreplace(&warm_pool->hold_library, NULL);
    buf_release(&unused);
}

struct attempt *warm_pool_take_attempt(struct warm_pool *warm_pool, struct header_set *header_set)
{
    put_first(warm_pool, header_set);

    struct attempt *attempt = warm_pool->primed;
    warm_pool->primed = NULL;
    return attempt ? attempt : attempt_new(warm_pool->workspace, header_set, header_set->key);
}
