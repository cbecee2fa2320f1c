/* The likeliest next build is an edit of the last one, so that is what it prepares for. */
#include "build/staged/workshop.h"

#include "build/cache/facts.h"
#include "build/runtime_library.h"
#include "build/tuning.h"

#include <stdlib.h>
#include <string.h>

static const double LOOK_SECONDS = 0.02;

enum {
    /* Enough for a notebook's definitions, snippets and programs to take turns. */
    MOST_GROUNDWORKS = 4,
    /* Of the 400 MB that are promised, some is for reapers and for the text that is read last. */
    HELD_MEGABYTES = 372,
    /* cudafe++ takes most of this before it has read anything. */
    LEAST_FOR_HOST = 200,
    /* With fewer, one thing is prepared at a time. */
    PLENTY_OF_CORES = 4,
};

struct workshop {
    const struct builder *builder;
    double patience;
    struct groundwork *groundworks[MOST_GROUNDWORKS]; /* the latest first */
    size_t count;
    char *hold_library;
    struct stand *primed; /* for the first of them */
    enum { PRIME_DEVICE, PRIME_HOST, AWAIT_HOST, PRIMED } step;
    struct watch look, expiry;
};

static void drop_primed(struct workshop *workshop)
{
    stand_free(workshop->primed);
    workshop->primed = NULL;
}

/* cicc comes first, because more stages wait for it. */
static void prime(struct workshop *workshop)
{
    struct groundwork *groundwork = workshop->groundworks[0];

    if (workshop->step == PRIME_DEVICE) {
        drop_primed(workshop);
        workshop->primed = stand_new(workshop->builder, groundwork, groundwork->key);
        workshop->step = workshop->primed && workshop->hold_library ? PRIME_HOST : PRIMED;
        if (workshop->step == PRIME_HOST)
            stand_prime(workshop->primed, SIDE_DEVICE, workshop->hold_library, HELD_MEGABYTES);
    } else if (workshop->step == PRIME_HOST) {
        long used = stand_held_megabytes(workshop->primed, SIDE_DEVICE);

        if (used > 0 && HELD_MEGABYTES - used >= LEAST_FOR_HOST)
            stand_prime(workshop->primed, SIDE_HOST, workshop->hold_library, HELD_MEGABYTES - used);
        if (used)
            workshop->step = AWAIT_HOST;
    } else if (workshop->step == AWAIT_HOST && stand_held_megabytes(workshop->primed, SIDE_HOST)) {
        workshop->step = PRIMED;
    }
}

static void prepare(void *context)
{
    struct workshop *workshop = context;

    if (!workshop->count)
        return;
    prime(workshop);
    if (workshop->step == PRIMED || tool_core_count() >= PLENTY_OF_CORES)
        groundwork_precompile(workshop->groundworks[0], workshop->builder->loop);
    if (workshop->step != PRIMED)
        workshop->look.deadline = loop_now() + LOOK_SECONDS;
}

static void clear(void *context)
{
    struct workshop *workshop = context;

    while (workshop->count)
        workshop_discard(workshop, workshop->groundworks[0]);
}

struct workshop *workshop_new(const struct builder *builder)
{
    double patience = tuning_prepare_seconds();

    if (patience == 0)
        return NULL;

    struct workshop *workshop = xcalloc(1, sizeof *workshop);
    *workshop = (struct workshop){builder, patience, .step = PRIMED,
                                  .look = {.fd = -1, .callback = prepare, .context = workshop},
                                  .expiry = {.fd = -1, .callback = clear, .context = workshop}};
    loop_add(builder->loop, &workshop->look);
    loop_add(builder->loop, &workshop->expiry);
    return workshop;
}

void workshop_free(struct workshop *workshop)
{
    if (!workshop)
        return;
    clear(workshop);
    loop_remove(workshop->builder->loop, &workshop->look);
    loop_remove(workshop->builder->loop, &workshop->expiry);
    free(workshop->hold_library);
    free(workshop);
}

void workshop_rest(struct workshop *workshop)
{
    if (!workshop)
        return;
    workshop->look.deadline = loop_now() + LOOK_SECONDS;
    workshop->expiry.deadline = loop_now() + workshop->patience;
}

void workshop_wake(struct workshop *workshop)
{
    if (workshop)
        workshop->look.deadline = workshop->expiry.deadline = 0;
}

static void take_out(struct workshop *workshop, const struct groundwork *groundwork)
{
    size_t kept = 0;

    for (size_t i = 0; i < workshop->count; i++)
        if (workshop->groundworks[i] != groundwork)
            workshop->groundworks[kept++] = workshop->groundworks[i];
    workshop->count = kept;
}

static void put_first(struct workshop *workshop, struct groundwork *groundwork)
{
    if (workshop->primed && workshop->primed->groundwork != groundwork)
        drop_primed(workshop);
    take_out(workshop, groundwork);
    for (size_t i = workshop->count++; i > 0; i--)
        workshop->groundworks[i] = workshop->groundworks[i - 1];
    workshop->groundworks[0] = groundwork;
    workshop->step = PRIME_DEVICE;
}

void workshop_discard(struct workshop *workshop, struct groundwork *groundwork)
{
    if (groundwork == workshop->groundworks[0]) {
        drop_primed(workshop);
        workshop->step = PRIMED;
    }
    take_out(workshop, groundwork);
    groundwork_free(groundwork);
}

struct groundwork *workshop_find(struct workshop *workshop, const char *key)
{
    for (size_t i = 0; i < workshop->count; i++) {
        struct groundwork *groundwork = workshop->groundworks[i];

        if (!text_equal(groundwork->key, key))
            continue;
        if (facts_hold(groundwork->facts))
            return groundwork;
        workshop_discard(workshop, groundwork);
        break;
    }
    return NULL;
}

void workshop_add(struct workshop *workshop, struct groundwork *groundwork,
                  const struct host_compiler *compiler)
{
    struct runtime_recipe recipe = {"hold", "launcher/hold.c", .link = "-shared"};
    struct buf unused = BUF_INIT;

    if (workshop->count == MOST_GROUNDWORKS)
        workshop_discard(workshop, workshop->groundworks[workshop->count - 1]);
    put_first(workshop, groundwork);
    free(workshop->hold_library);
    if (runtime_library(workshop->builder, compiler, &recipe, &workshop->hold_library, &unused))
        xreplace(&workshop->hold_library, NULL);
    buf_release(&unused);
}

struct stand *workshop_take_stand(struct workshop *workshop, struct groundwork *groundwork)
{
    put_first(workshop, groundwork);

    struct stand *stand = workshop->primed;
    workshop->primed = NULL;
    return stand ? stand : stand_new(workshop->builder, groundwork, groundwork->key);
}
