/* Sends what a check has found, once for each place, and counts the repeats. */
#include "cpu/check/finding.h"

#include "common/delivery.h"
#include "cpu/check/shared.h"
#include "cpu/debug/stepping.h"
#include "cpu/executor/block.h"

#include <pthread.h>
#include <stdio.h>

/* Warnings leave room for errors. */
enum { FINDING_LIMIT = 192, WARNING_LIMIT = 64 };

struct entry {
    const char *kind, *pattern;
    const void *site, *other_site;
    uint64_t block; /* of the occurrence that was sent */
    bool is_from_this_grid;
    long long count, count_sent;
};

static struct entry entries[FINDING_LIMIT];
static int entry_count;
static bool grid_has_findings;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add_coordinates(struct jc_event *event, const char *key, uint3 coordinates)
{
    jc_event_open_array(event, key);
    jc_event_integer(event, NULL, coordinates.x);
    jc_event_integer(event, NULL, coordinates.y);
    jc_event_integer(event, NULL, coordinates.z);
    jc_event_close(event);
}

void jc_finding_add_thread(struct jc_event *event, uint3 thread, uint3 block)
{
    add_coordinates(event, "thread", thread);
    add_coordinates(event, "block", block);
}

static void add_origin(struct jc_event *event, const struct jc_origin *origin)
{
    struct jc_stack stack;

    jc_origin_to_stack(origin, &stack);
    jc_event_stack(event, &stack);
}

/* A variable's place is known from the build, and needs no resolving. */
static void add_variable(struct jc_event *event, const struct jc_variable *variable)
{
    jc_event_string(event, "name", variable->name[0] ? variable->name : NULL);
    if (!variable->line)
        return;
    jc_event_open_array(event, "frames");
    jc_event_open_object(event, NULL);
    jc_event_string(event, "file", variable->file);
    jc_event_integer(event, "line", variable->line);
    jc_event_bool(event, "own", true);
    jc_event_close(event);
    jc_event_close(event);
}

void jc_finding_open_allocation(struct jc_event *event, const char *made_by, size_t size,
                                uintptr_t offset)
{
    jc_event_open_object(event, "allocation");
    jc_event_string(event, "made_by", made_by);
    jc_event_integer(event, "size", (long long)size);
    jc_event_integer(event, "offset", (long long)offset);
}

static void add_allocation(struct jc_event *event, const struct jc_allocation *allocation,
                           const void *address)
{
    jc_finding_open_allocation(event, allocation->call, allocation->size,
                               (uintptr_t)address - allocation->start);
    if (allocation->variable)
        add_variable(event, allocation->variable);
    else
        add_origin(event, &allocation->made);
    if (allocation->is_freed) {
        jc_event_open_object(event, "freed");
        add_origin(event, &allocation->freed);
        jc_event_close(event);
    }
    jc_event_close(event);
}

static void add_shared(struct jc_event *event, const void *address)
{
    struct jc_shared_place place = jc_shared_nearest(jc_self, address);

    jc_finding_open_allocation(event, place.variable ? "__shared__" : "launch", place.size,
                               (uintptr_t)address - place.start);
    if (place.variable)
        add_variable(event, place.variable);
    else
        jc_event_stack(event, &jc_self->launch->stack);
    jc_event_close(event);
}

static void add_other(struct jc_event *event, const struct jc_other *other)
{
    jc_event_open_object(event, "other");
    jc_event_string(event, "action", other->action);
    jc_finding_add_thread(event, other->thread, other->block);
    jc_event_stack(event, &(struct jc_stack){1, {(void *)other->site}});
    jc_event_close(event);
}

static void add_kernel(struct jc_event *event, const struct jc_finding *finding)
{
    jc_event_string(event, "kernel", jc_self->launch->code.name);
    jc_finding_add_thread(event, finding->thread ? *finding->thread : jc_thread_index,
                          jc_block_index);
    jc_event_open_object(event, "launch");
    jc_event_stack(event, &jc_self->launch->stack);
    jc_event_close(event);
}

static void begin(struct jc_event *event, struct entry *entry)
{
    jc_event_begin(event, JC_EVENT_CHECK);
    jc_event_integer(event, "id", entry - entries);
    jc_event_integer(event, "count", entry->count);
    entry->count_sent = entry->count;
}

static bool is_warning(const struct jc_finding *finding)
{
    return finding->warns && jc_program.checks != JC_CHECKS_ALL;
}

static void send_finding(struct entry *entry, const struct jc_finding *finding)
{
    /* Guarded by the lock; a thread's own stack may have little room. */
    static struct jc_event event;
    static char words[512];
    struct jc_stack own;

    if (!finding->stack)
        jc_capture_stack(&own);
    begin(&event, entry);
    jc_event_string(&event, "kind", finding->kind);
    jc_event_bool(&event, "fatal", finding->is_fatal);
    jc_event_bool(&event, "warning", is_warning(finding));
    jc_event_string(&event, "pattern", finding->pattern);
    jc_event_string(&event, "space", finding->is_shared ? "shared" : "global");
    jc_event_string(&event, "action", finding->action);
    jc_event_string(&event, "call", finding->call);
    jc_event_integer(&event, "size", (long long)finding->size);
    jc_event_integer(&event, "mask", finding->mask);
    jc_event_integer(&event, "blocks", (long long)finding->blocks);
    jc_event_stack(&event, finding->stack ? finding->stack : &own);
    if (jc_self)
        add_kernel(&event, finding);
    else
        jc_event_string(&event, "kernel", finding->kernel);
    if (finding->allocation)
        add_allocation(&event, finding->allocation, finding->address);
    else if (finding->is_shared)
        add_shared(&event, finding->address);
    if (finding->other.site)
        add_other(&event, &finding->other);
    if (finding->describe)
        finding->describe(&event, finding->context);
    snprintf(words, sizeof words, "a check %s in %s: %s; `jupyter-cuda run` shows the line",
             is_warning(finding) ? "warns" : "failed",
             jc_self ? jc_self->launch->code.name : "host code", finding->kind);
    if (entry->count == 1 && !is_warning(finding))
        jc_event_send_failure(&event, finding->is_fatal, words);
    else if (!jc_event_send(&event) && entry->count == 1)
        jc_event_say("%s", words);
}

static struct entry *entry_for(const struct jc_finding *finding)
{
    for (int i = 0; i < entry_count; i++)
        if (entries[i].site == finding->site && entries[i].other_site == finding->other.site &&
            entries[i].kind == finding->kind && entries[i].pattern == finding->pattern)
            return &entries[i];
    if (entry_count >= (is_warning(finding) ? WARNING_LIMIT : FINDING_LIMIT))
        return NULL;
    entries[entry_count] =
        (struct entry){finding->kind,       finding->pattern, finding->site,
                       finding->other.site, UINT64_MAX,       .is_from_this_grid = true};
    return &entries[entry_count++];
}

/* Asked once in a grid, which may have millions of findings. */
static void forget_old_news(void)
{
    static struct jc_reporter reporter;

    if (!grid_has_findings && jc_delivery_starts_afresh(&reporter))
        entry_count = 0;
    grid_has_findings = jc_self != NULL;
}

void jc_finding_report(const struct jc_finding *finding)
{
    uint64_t block = jc_self ? jc_self->number : 0;

    pthread_mutex_lock(&lock);
    forget_old_news();

    struct entry *entry = entry_for(finding);

    bool is_new = entry && entry->count++ == 0;
    /* Blocks run side by side; the report names the first of them, whichever got there first. */
    if (entry && entry->is_from_this_grid && block < entry->block) {
        entry->block = block;
        send_finding(entry, finding);
    }
    pthread_mutex_unlock(&lock);
    if (is_new)
        jc_stepping_stop_for(JC_STOP_FINDING, NULL, finding->thread);
}

void jc_finding_warn(const char *text, const struct jc_stack *stack)
{
    jc_event_warn(text, stack);
    jc_stepping_stop_for(JC_STOP_FINDING, NULL, NULL);
}

static void send_counts(long long growth)
{
    static struct jc_event event;

    pthread_mutex_lock(&lock);
    grid_has_findings = false;
    for (int i = 0; i < entry_count; i++) {
        entries[i].is_from_this_grid = false;
        if (entries[i].count > growth * entries[i].count_sent) {
            begin(&event, &entries[i]);
            jc_event_send(&event);
        }
    }
    pthread_mutex_unlock(&lock);
}

void jc_finding_send_counts(void)
{
    send_counts(2);
}

__attribute__((destructor)) void jc_finding_send_all_counts(void)
{
    send_counts(1);
}
