/* Each worker counts by itself, and adds its counts to the program's when a grid ends. */
#include "cpu/profile/statements.h"

#include "common/event.h"
#include "cpu/include/jc/counting.h"
#include "cpu/profile/lanes.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STATEMENTS = 8192, SLOTS = 2 * MOST_STATEMENTS };
/* An event has a buffer of fixed size, and the kernel keeps only so many events. */
enum { STATEMENTS_PER_EVENT = 128, MOST_EVENTS = 1024 };

struct statement {
    const struct jc_kernel_entry *kernel;
    const char *file;
    unsigned line, number;
};

struct tally {
    struct statement statement;
    uint64_t runs;
    struct jc_lane_sums sampled;
    bool is_sent;
};

struct tallies {
    struct tally *items; /* in the order of their first runs */
    size_t count;
    bool has_overflowed;
    uint16_t slots[SLOTS]; /* an item's index plus one, or 0 */
};

struct counter {
    const struct jc_launch *launch;
    struct jc_lanes *lanes; /* NULL unless the block is sampled */
    struct tallies tallies;
};

static __thread struct counter *counter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tallies sums;

static bool is_same_source(const struct statement *left, const struct statement *right)
{
    return left->kernel == right->kernel && left->file == right->file;
}

static __attribute__((noinline)) struct tally *add_tally(struct tallies *tallies, size_t slot,
                                                         struct statement statement)
{
    if (tallies->count == MOST_STATEMENTS) {
        tallies->has_overflowed = true;
        return NULL;
    }
    tallies->items = jc_grow(tallies->items, tallies->count, sizeof *tallies->items);
    tallies->items[tallies->count] = (struct tally){.statement = statement};
    tallies->slots[slot] = (uint16_t)++tallies->count;
    return &tallies->items[tallies->count - 1];
}

/* NULL if it is new, and there is no room. */
static inline struct tally *tally_of(struct tallies *tallies, struct statement statement)
{
    size_t slot = (statement.number + (uintptr_t)statement.kernel) % SLOTS;

    for (; tallies->slots[slot]; slot = (slot + 1) % SLOTS) {
        struct tally *tally = &tallies->items[tallies->slots[slot] - 1];

        if (tally->statement.number == statement.number &&
            is_same_source(&tally->statement, &statement))
            return tally;
    }
    return add_tally(tallies, slot, statement);
}

void jc_count_statement(const char *file, unsigned line, unsigned number, unsigned loops)
{
    struct counter *own = counter;
    struct tally *tally =
        own ? tally_of(&own->tallies, (struct statement){own->launch->kernel, file, line, number})
            : NULL;

    if (!tally)
        return;
    tally->runs++;
    if (own->lanes)
        jc_lanes_statement(own->lanes, (size_t)(tally - own->tallies.items), number, loops);
}

void jc_count_turn(unsigned loops)
{
    if (counter && counter->lanes)
        jc_lanes_turn(counter->lanes, loops);
}

uint64_t jc_count_call(void)
{
    return counter && counter->lanes ? jc_lanes_call(counter->lanes) : 0;
}

void jc_count_return(uint64_t caller)
{
    if (counter && counter->lanes)
        jc_lanes_return(counter->lanes, caller);
}

void jc_statements_begin(const struct jc_launch *launch)
{
    counter = jc_calloc(1, sizeof *counter);
    counter->launch = launch;
}

void jc_statements_end(void)
{
    pthread_mutex_lock(&lock);
    sums.has_overflowed |= counter->tallies.has_overflowed;
    for (size_t i = 0; i < counter->tallies.count; i++) {
        const struct tally *own = &counter->tallies.items[i];
        struct tally *sum = tally_of(&sums, own->statement);

        if (sum) {
            sum->runs += own->runs;
            sum->sampled.warps += own->sampled.warps;
            sum->sampled.lanes += own->sampled.lanes;
        }
    }
    pthread_mutex_unlock(&lock);
    free(counter->tallies.items);
    free(counter);
    counter = NULL;
}

void jc_statements_begin_sample(void)
{
    if (counter)
        counter->lanes = jc_lanes_new(jc_launch_block_threads(counter->launch));
}

void jc_statements_end_sample(void)
{
    if (!counter)
        return;
    for (size_t i = 0; i < counter->tallies.count; i++)
        jc_lanes_add_to(counter->lanes, i, &counter->tallies.items[i].sampled);
    jc_lanes_free(counter->lanes);
    counter->lanes = NULL;
}

/* Sends `first`, and as many later ones of the same kernel and file as fit. */
static void send_from(struct tally *first, bool is_partial)
{
    struct jc_event event;
    int room = STATEMENTS_PER_EVENT;

    jc_event_begin(&event, JC_EVENT_PROFILE_STATEMENTS);
    jc_event_bool(&event, "checked", jc_program.checks != JC_CHECKS_OFF);
    jc_event_bool(&event, "partial", is_partial);
    jc_event_string(&event, "kernel", first->statement.kernel->symbol);
    jc_event_string(&event, "file", first->statement.file);
    jc_event_open_array(&event, "statements");
    for (struct tally *tally = first; room && tally < sums.items + sums.count; tally++) {
        if (tally->is_sent || !is_same_source(&tally->statement, &first->statement))
            continue;
        jc_event_open_array(&event, NULL);
        jc_event_integer(&event, NULL, tally->statement.line);
        jc_event_integer(&event, NULL, (long long)tally->runs);
        jc_event_integer(&event, NULL, (long long)tally->sampled.warps);
        jc_event_integer(&event, NULL, (long long)tally->sampled.lanes);
        jc_event_close(&event);
        tally->is_sent = true;
        room--;
    }
    jc_event_close(&event);
    jc_event_send(&event);
}

void jc_statements_send(void)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0, events = 0; i < sums.count && events < MOST_EVENTS; i++)
        if (!sums.items[i].is_sent)
            send_from(&sums.items[i], ++events == MOST_EVENTS || sums.has_overflowed);
    pthread_mutex_unlock(&lock);
}

void jc_statements_reset(void)
{
    if (!sums.items)
        return;
    free(sums.items);
    memset(&sums, 0, sizeof sums);
}
