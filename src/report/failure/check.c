/* Words what checks have found, whichever device or tool found it. */
#include "report/failure/check.h"

#include "base/text.h"
#include "events/event.h"
#include "events/place.h"

#include <stdlib.h>

enum { MOST_SHOWN = 10 };

struct finding {
    const json_t *event;
    long long count;
};

struct findings {
    struct finding *items;
    size_t count;
};

static const json_t *member(const json_t *event, const char *key)
{
    return json_object_get(event, key);
}

static bool says(const json_t *event, const char *key, const char *value)
{
    return text_equal(json_get_text(event, key, NULL), value);
}

static void add_bytes(struct buf *out, long long count)
{
    buf_addf(out, "%lld byte%s", count, text_plural(count));
}

/* "thread (1,0,0) of block (0,0,0) in kernel add", "cublasSgemm" or "host code" */
static void add_actor(struct buf *out, const json_t *event)
{
    const char *kernel = json_get_text(event, "kernel", NULL);

    if (!member(event, "thread")) {
        buf_adds(out, json_get_text(event, "call", kernel ? kernel : "host code"));
        return;
    }
    place_add_thread(out, event);
    if (kernel)
        buf_addf(out, " in kernel %s", kernel);
}

static const char *verb_of(const json_t *event)
{
    if (says(event, "action", "atomic"))
        return "atomically updated";
    return says(event, "action", "write")  ? "wrote"
           : says(event, "action", "read") ? "read"
                                           : "used";
}

/* "    thread ... wrote 4 bytes" */
static void add_access(struct buf *out, const json_t *event)
{
    long long size = json_get_integer(event, "size", 0);

    buf_adds(out, "    ");
    add_actor(out, event);
    buf_addf(out, " %s ", verb_of(event));
    if (size)
        add_bytes(out, size);
    else
        buf_adds(out, "memory");
}

/* "the 4000 bytes that cudaMalloc allocated at FILE:LINE" */
static void add_allocation(struct buf *out, const json_t *allocation)
{
    const char *made_by = json_get_text(allocation, "made_by", "the program");
    const char *name = json_get_text(allocation, "name", NULL);

    buf_adds(out, "the ");
    add_bytes(out, json_get_integer(allocation, "size", 0));
    if (text_equal(made_by, "launch"))
        buf_adds(out, " of dynamic shared memory");
    else if (text_starts(made_by, "argument "))
        buf_addf(out, " of %s", made_by);
    else if (text_starts(made_by, "__"))
        buf_addf(out, " of %s %s", made_by, name ? name : "memory");
    else
        buf_addf(out, " that %s allocated", made_by);
    if (!place_of(allocation))
        return;
    buf_adds(out, text_equal(made_by, "launch") ? " asked for at "
                  : text_starts(made_by, "__")  ? ", declared at "
                                                : " at ");
    place_add(out, place_of(allocation));
}

/* " at offset 8 of the ...", and a newline */
static void add_position(struct buf *out, const json_t *event)
{
    const json_t *allocation = member(event, "allocation");

    if (allocation) {
        buf_addf(out, " at offset %lld of ", json_get_integer(allocation, "offset", 0));
        add_allocation(out, allocation);
    }
    buf_addc(out, '\n');
}

static void add_line_with_place(struct buf *out, const char *text, const json_t *holder)
{
    if (!place_of(holder))
        return;
    buf_addf(out, "    %s ", text);
    place_add(out, place_of(holder));
    buf_addc(out, '\n');
}

static void describe_overrun(struct buf *out, const json_t *event)
{
    const json_t *allocation = member(event, "allocation");
    long long size = json_get_integer(event, "size", 0),
              offset = json_get_integer(allocation, "offset", 0);
    long long room = json_get_integer(allocation, "size", 0);

    add_access(out, event);
    add_position(out, event);
    if (says(allocation, "made_by", "launch") && room == 0)
        buf_adds(out, "    An extern __shared__ array gets its size in bytes from the launch: "
                      "<<<blocks, threads, bytes>>>.\n");
    else if (allocation && size > 0 && size <= room && offset % size == 0 && room % size == 0)
        buf_addf(out, "    That is element %lld, and they run from 0 to %lld.\n", offset / size,
                 room / size - 1);
    else if (allocation && room > 0 && size > room)
        buf_adds(out, "    Sizes are in bytes: the number of elements times sizeof one.\n");
}

static void describe_freed(struct buf *out, const json_t *event)
{
    add_access(out, event);
    add_position(out, event);
    add_line_with_place(out, "It was freed at", member(member(event, "allocation"), "freed"));
}

static void describe_invalid_free(struct buf *out, const json_t *event)
{
    const json_t *freed = member(member(event, "allocation"), "freed");

    buf_adds(out, "    ");
    add_actor(out, event);
    buf_adds(out, " freed a pointer");
    add_position(out, event);
    add_line_with_place(out, "It had already been freed at", freed);
    if (!freed)
        buf_adds(out,
                 "    A kernel can free only a pointer that malloc or new gave to a kernel.\n");
}

static void describe_host_pointer(struct buf *out, const json_t *event)
{
    add_access(out, event);
    buf_adds(out, " of the host's memory\n");
    add_line_with_place(out, "The kernel was launched at", member(event, "launch"));
    buf_adds(out, "    Pass memory from cudaMalloc or cudaMallocManaged, not from malloc, new or a "
                  "host array.\n");
}

static void describe_access(struct buf *out, const json_t *event)
{
    add_access(out, event);
    add_position(out, event);
    add_line_with_place(out, "The kernel was launched at", member(event, "launch"));
}

static void describe_device_pointer(struct buf *out, const json_t *event)
{
    add_access(out, event);
    add_position(out, event);
    buf_adds(out, "    With a GPU the program crashes here. Copy the data with cudaMemcpy, or use "
                  "cudaMallocManaged.\n");
}

/* "    thread ... VERB at FILE:LINE", and that line's text unless it has been shown */
static void add_other(struct buf *out, const json_t *event, const char *verb)
{
    const json_t *other = member(event, "other");

    if (!other)
        return;
    buf_adds(out, "    ");
    add_actor(out, other);
    buf_addf(out, " %s at ", verb);
    place_add(out, place_of(other));
    buf_addc(out, '\n');
    if (!place_equal(place_of(other), place_of(event)))
        place_add_source(out, place_of(other));
}

static void describe_race(struct buf *out, const json_t *event)
{
    const json_t *other = member(event, "other");
    char *verb = xasprintf("%s the same place", verb_of(other));

    add_access(out, event);
    add_position(out, event);
    add_other(out, event, verb);
    if (place_equal(place_of(other), place_of(event)) && !says(event, "space", "shared"))
        buf_adds(out, "    Nothing puts them in order. To update one value from many threads, use "
                      "an atomic such as atomicAdd.\n");
    else if (says(event, "space", "shared") ||
             json_equal(member(event, "block"), member(other, "block")))
        buf_adds(out, "    Nothing puts them in order. Put __syncthreads() between them, or use an "
                      "atomic such as atomicAdd.\n");
    else
        buf_adds(
            out,
            "    Blocks run in any order. Use an atomic, or split the work into two kernels.\n");
    free(verb);
}

static void describe_unwritten(struct buf *out, const json_t *event)
{
    add_access(out, event);
    add_position(out, event);
    buf_adds(
        out,
        "    New memory holds anything. Fill it first, with cudaMemset, cudaMemcpy or a kernel.\n");
}

static const char *wait_of(const json_t *event)
{
    return says(event, "action", "warp") ? "waits in a warp function" : "waits at a barrier";
}

static void add_waiter(struct buf *out, const json_t *event)
{
    buf_adds(out, "    ");
    add_actor(out, event);
    buf_addf(out, " %s", wait_of(event));
    if (json_get_integer(event, "mask", 0))
        buf_addf(out, " for the lanes 0x%08llx", json_get_integer(event, "mask", 0));
    buf_addc(out, '\n');
    add_other(out, event, wait_of(member(event, "other")));
}

static void describe_deadlock(struct buf *out, const json_t *event)
{
    long long blocks = json_get_integer(event, "blocks", 0);

    add_waiter(out, event);
    if (blocks)
        buf_addf(out,
                 "    %lld block%s ended without reaching it. Every thread of the grid must.\n",
                 blocks, text_plural(blocks));
    else if (says(event, "action", "warp"))
        buf_adds(out, "    Every lane in the mask must make the same call with the same mask. "
                      "__ballot_sync before a branch gives the mask for it.\n");
    else
        buf_adds(out, "    Every thread of the group must reach the barrier.\n");
}

static void describe_divergence(struct buf *out, const json_t *event)
{
    add_waiter(out, event);
    buf_adds(out, "    All threads of a block must reach the same __syncthreads(). Move it out of "
                  "the branch or loop that only some take.\n");
}

static void describe_mask(struct buf *out, const json_t *event)
{
    buf_adds(out, "    ");
    add_actor(out, event);
    buf_addf(out,
             " passed the mask 0x%08llx\n    The first argument has a bit for each lane that makes "
             "the call; 0xffffffff is the whole warp.\n",
             json_get_integer(event, "mask", 0));
}

static void describe_endless_wait(struct buf *out, const json_t *event)
{
    buf_adds(out, "    ");
    add_actor(out, event);
    buf_adds(out, " keeps reading a value that no running thread changes\n");
    if (json_get_integer(event, "blocks", 0))
        buf_adds(out, "    Some blocks cannot start until others end, so blocks must not wait for "
                      "later ones.\n");
    else
        buf_adds(
            out,
            "    Look for a lock that is never given back. Waiting for the host, or for another "
            "kernel, works only where they run at the same time, which needs a GPU.\n");
}

static const struct wording {
    const char *kind;
    const char *summary;
    void (*describe)(struct buf *out, const json_t *event);
} wordings[] = {
    {"out_of_bounds", "out-of-bounds {action} in {space} memory", describe_overrun},
    {"use_after_free", "use after free: {action} of freed device memory", describe_freed},
    {"invalid_free", "invalid free in a kernel", describe_invalid_free},
    {"host_pointer", "host pointer used on the device", describe_host_pointer},
    {"wild_address", "{action} far from any allocation: a host pointer, or a wild index",
     describe_access},
    {"null_pointer", "{action} through a null pointer", describe_access},
    {"misaligned", "misaligned {action}: the address is not a multiple of its size",
     describe_access},
    {"device_pointer", "device pointer used on the host", describe_device_pointer},
    {"race", "race in {space} memory", describe_race},
    {"never_written", "read of uninitialized device memory, which was never written",
     describe_unwritten},
    {"deadlock", "deadlock: this {wait} can never complete", describe_deadlock},
    {"divergent_barrier", "threads of one block wait at different barriers", describe_divergence},
    {"invalid_mask", "a warp function's mask leaves out the lane that calls it", describe_mask},
    {"endless_wait", "deadlock: this wait can never complete", describe_endless_wait},
};

static void add_summary(struct buf *out, const json_t *event, const char *pattern)
{
    struct buf summary = BUF_INIT;

    buf_adds(&summary, pattern);
    buf_replace(&summary, "{action}", json_get_text(event, "action", "access"));
    buf_replace(&summary, "{space}", json_get_text(event, "space", "global"));
    buf_replace(&summary, "{wait}", says(event, "action", "warp") ? "warp operation" : "barrier");
    buf_adds(out, buf_text(&summary));
    buf_release(&summary);
}

static void add_finding(struct buf *out, const struct finding *finding)
{
    const json_t *event = finding->event;
    const json_t *place = place_of(event) ? place_of(event) : place_of(member(event, "launch"));
    const struct wording *wording = NULL;

    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (says(event, "kind", wordings[i].kind))
            wording = &wordings[i];
    place_add_prefix(out, place);
    add_summary(out, event, wording ? wording->summary : json_get_text(event, "kind", ""));
    if (finding->count > 1)
        buf_addf(out, " (%lld times)", finding->count);
    buf_addc(out, '\n');
    place_add_source(out, place);
    if (wording)
        wording->describe(out, event);
}

static bool is_update_of(const json_t *event, const json_t *earlier)
{
    return member(event, "id") && json_equal(member(event, "id"), member(earlier, "id")) &&
           event_has_same_sender(event, earlier);
}

static void collect(struct findings *findings, const json_t *event)
{
    struct finding *finding = NULL;

    for (size_t i = 0; i < findings->count; i++)
        if (is_update_of(event, findings->items[i].event))
            finding = &findings->items[i];
    if (member(event, "kind")) {
        finding = finding ? finding : APPEND(findings->items, findings->count);
        finding->event = event;
    }
    if (finding)
        finding->count = json_get_count(event, "count");
}

static bool agree_on(const json_t *left, const json_t *right, const char *key)
{
    return text_equal(json_get_text(left, key, ""), json_get_text(right, key, ""));
}

/* Unrolling and inlining make many instructions of one line, and a race is seen from both ends. */
static bool is_same_mistake(const json_t *left, const json_t *right)
{
    const json_t *here = place_of(left), *there = place_of(right);
    const json_t *left_other = place_of(member(left, "other")),
                 *right_other = place_of(member(right, "other"));

    if (!agree_on(left, right, "kind") || !agree_on(left, right, "space"))
        return false;
    if (left_other && right_other)
        return (place_equal(here, there) && place_equal(left_other, right_other)) ||
               (place_equal(here, right_other) && place_equal(left_other, there));
    return place_equal(here, there) && agree_on(left, right, "action") &&
           place_equal(place_of(member(left, "allocation")), place_of(member(right, "allocation")));
}

static void merge_repeats(struct findings *findings)
{
    size_t kept = 0;

    for (size_t i = 0; i < findings->count; i++) {
        size_t same = 0;

        while (same < kept &&
               !is_same_mistake(findings->items[same].event, findings->items[i].event))
            same++;
        if (same < kept)
            findings->items[same].count += findings->items[i].count;
        else
            findings->items[kept++] = findings->items[i];
    }
    findings->count = kept;
}

void check_report(const json_t *events, struct buf *out)
{
    struct findings findings = {0};

    for (size_t i = 0; i < json_array_size(events); i++)
        collect(&findings, json_array_get(events, i));
    merge_repeats(&findings);
    for (size_t i = 0; i < findings.count && i < MOST_SHOWN; i++)
        add_finding(out, &findings.items[i]);
    if (findings.count > MOST_SHOWN)
        buf_addf(out, "... and %zu more.\n", findings.count - MOST_SHOWN);
    free(findings.items);
}
