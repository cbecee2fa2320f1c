/* Words the findings about the order of accesses, and about waits. */
#include "report/failure/order_findings.h"

#include <stdlib.h>

static const char SECOND_ARRAY[] =
    "One thread reads what another is replacing. Write the results to a second array, and give "
    "each step a launch of its own.";

static bool is_only_block(const json_t *event)
{
    return json_get_integer(event, "blocks", 0) == 1;
}

/* One line reads what another thread writes on the same line. */
static const char *cure_within_line(const json_t *event)
{
    if (!finding_says(event, "space", "shared") && !is_only_block(event))
        return SECOND_ARRAY;
    if (finding_says(event, "pattern", "steps"))
        return "Each step needs the results of the one before. Put __syncthreads() after each "
               "step, where all threads reach it.";
    return "One thread reads what another is writing in the same step. Read into a temporary, "
           "call __syncthreads(), and then write; and synchronise again before the next step.";
}

static const char *cure_for_race(const json_t *event)
{
    const json_t *other = json_object_get(event, "other");
    bool is_one_line = place_equal(place_of(other), place_of(event));
    bool has_atomic =
        finding_says(event, "action", "atomic") || finding_says(other, "action", "atomic");

    if (finding_says(event, "pattern", "async_copy"))
        return "An asynchronous copy may write at any time until its thread has waited for it. "
               "Wait, as with cp.async.wait_group, and then call __syncthreads().\n    Call that "
               "also before the next copy into a buffer that has been read.";
    if (finding_says(event, "pattern", "update") && !has_atomic)
        return "Threads load the same old value, so updates are lost. To update one value from "
               "many threads, use an atomic such as atomicAdd or atomicMax.\n    If each element "
               "is meant for one thread, look at the index, its bounds and the loop's stride.";
    if (finding_says(event, "pattern", "overwrite") && is_one_line)
        return "Which value remains is chance. Give each thread an element of its own, as with "
               "blockIdx.x * blockDim.x + threadIdx.x; let one thread write; or use an atomic.";
    if (finding_says(event, "pattern", "in_place") && !has_atomic)
        return SECOND_ARRAY;
    if (is_one_line && !has_atomic)
        return cure_within_line(event);
    if (finding_says(event, "space", "shared"))
        return "Nothing puts them in order. Put __syncthreads() between them.";
    if (finding_says(event, "pattern", "overwrite") && has_atomic)
        return "The plain store may come after other threads' atomics. Set the value before the "
               "launch, with cudaMemset or cudaMemcpy.";
    if (json_equal(json_object_get(event, "block"), json_object_get(other, "block")))
        return "Nothing puts them in order. Put __syncthreads() between them; if other blocks "
               "take part too, split the work into two kernels.";
    return "Blocks run in any order, and __syncthreads() does not reach beyond one. Use an atomic, "
           "or split the work into two kernels.";
}

/* What else the code may have meant; or NULL. */
static const char *other_cure_for_race(const json_t *event)
{
    const json_t *other = json_object_get(event, "other");

    if ((finding_says(event, "action", "read") && finding_says(other, "action", "atomic")) ||
        (finding_says(event, "action", "atomic") && finding_says(other, "action", "read")))
        return "If the read is to find a free slot, use the value that atomicAdd returns instead.";
    if (finding_says(event, "pattern", "update") && is_only_block(event))
        return "If the threads are to take turns in steps, put __syncthreads() after each step.";
    return NULL;
}

static void describe_race(struct buf *out, const json_t *event)
{
    char *verb = xasprintf("%s the same place", finding_verb(json_object_get(event, "other")));
    const char *other_cure = other_cure_for_race(event);

    finding_add_access(out, event);
    finding_add_position(out, event);
    finding_add_other(out, event, verb);
    buf_addf(out, "    %s\n", cure_for_race(event));
    if (other_cure)
        buf_addf(out, "    %s\n", other_cure);
    free(verb);
}

static void add_earlier_work(struct buf *out, const json_t *event, const char *where)
{
    bool reads = finding_says(json_object_get(event, "other"), "action", "read");
    char *verb =
        xasprintf("may still be %s it%s, and was started", reads ? "reading" : "writing", where);

    finding_add_access(out, event);
    finding_add_position(out, event);
    finding_add_other(out, event, verb);
    free(verb);
}

static void describe_unfinished(struct buf *out, const json_t *event)
{
    const json_t *other = json_object_get(event, "other");

    add_earlier_work(out, event, "");
    buf_addf(out, "    %s returns before its work is done. Call %s in between.\n",
             json_object_get(other, "kernel") ? "A launch" : "That call",
             finding_says(other, "stream", "default") ? "cudaDeviceSynchronize()"
                                                      : "cudaStreamSynchronize on its stream");
}

static void describe_stream_race(struct buf *out, const json_t *event)
{
    add_earlier_work(out, event, " in another stream");
    if (finding_says(event, "pattern", "default_stream") ||
        finding_says(json_object_get(event, "other"), "stream", "default"))
        buf_adds(out,
                 "    A non-blocking stream and the default stream do not wait for each other.\n");
    buf_adds(out, "    Put both in one stream, or record an event after the first and call "
                  "cudaStreamWaitEvent before the second.\n");
    if (place_equal(place_of(event), place_of(json_object_get(event, "other"))))
        buf_adds(out, "    If the streams are meant to work side by side, give each a buffer or an "
                      "offset of its own.\n");
}

static void describe_unfinished_event(struct buf *out, const json_t *event)
{
    finding_add_line_with_place(out, "It was recorded at", json_object_get(event, "other"));
    buf_adds(out,
             "    A GPU may not have come so far, and then gives cudaErrorNotReady and no time. "
             "Call cudaEventSynchronize on the event first.\n");
}

static const char *wait_of(const json_t *event)
{
    return finding_says(event, "action", "warp") ? "waits in a warp function"
                                                 : "waits at a barrier";
}

static void add_waiter(struct buf *out, const json_t *event)
{
    buf_adds(out, "    ");
    finding_add_actor(out, event);
    buf_addf(out, " %s", wait_of(event));
    if (json_get_integer(event, "mask", 0))
        buf_addf(out, " for the lanes 0x%08llx", json_get_integer(event, "mask", 0));
    buf_addc(out, '\n');
    finding_add_other(out, event, wait_of(json_object_get(event, "other")));
}

static void describe_deadlock(struct buf *out, const json_t *event)
{
    long long blocks = json_get_integer(event, "blocks", 0);

    add_waiter(out, event);
    if (blocks)
        buf_addf(out,
                 "    %lld block%s ended without reaching it. Every thread of the grid must.\n",
                 blocks, text_plural(blocks));
    else if (finding_says(event, "action", "warp"))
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
    finding_add_actor(out, event);
    buf_addf(out,
             " passed the mask 0x%08llx\n    The first argument has a bit for each lane that makes "
             "the call; 0xffffffff is the whole warp.\n",
             json_get_integer(event, "mask", 0));
}

static void describe_endless_wait(struct buf *out, const json_t *event)
{
    buf_adds(out, "    ");
    finding_add_actor(out, event);
    buf_adds(out, " keeps reading a value that no running thread changes\n");
    if (json_get_integer(event, "blocks", 0))
        buf_adds(out, "    Some blocks cannot start until others end, so blocks must not wait for "
                      "later ones.\n");
    else
        buf_adds(out, "    Look for a lock that is never given back, or a cuda::barrier that "
                      "counts more threads than arrive.\n    Waiting for the host, or for another "
                      "kernel, works only where they run at the same time, which needs a GPU.\n");
}

const struct wording order_findings[] = {
    {"race", "race in {space} memory", describe_race},
    {"unfinished", "the host uses memory without having waited for the device",
     describe_unfinished},
    {"stream_race", "two streams use the same memory, and nothing puts them in order",
     describe_stream_race},
    {"unfinished_event", "the time of an event that has not been waited for",
     describe_unfinished_event},
    {"deadlock", "deadlock: this {wait} can never complete", describe_deadlock},
    {"divergent_barrier", "threads of one block wait at different barriers", describe_divergence},
    {"invalid_mask", "a warp function's mask leaves out the lane that calls it", describe_mask},
    {"endless_wait", "deadlock: this wait can never complete", describe_endless_wait},
    {0},
};
