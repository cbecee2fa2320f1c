/* Sorts a run's failed CUDA calls into errors and notes, and words them. */
#include "report/failure/cuda_errors.h"

#include "base/multimap.h"
#include "base/text.h"
#include "events/place.h"

#include <stdlib.h>

enum { SHOWN_LIMIT = 20 };

enum error_group { OTHER, NO_GPU, WRONG_ARCH };

static const struct usual_cause {
    int code;
    enum error_group group;
    const char *cause;
} usual_causes[] = {
    {1, OTHER, "an argument is out of range, or is the wrong kind of pointer"},
    {2, OTHER, "there is not enough free memory"},
    {3, NO_GPU, "CUDA could not start; it cannot be used in a child made by fork()"},
    {9, OTHER, "the grid, the block or the shared memory is larger than this device allows"},
    {12, OTHER, "a pitch is smaller than the width of a row"},
    {13, OTHER, "pass the __device__ or __constant__ variable itself, not its address or name"},
    {21, OTHER, "the direction is not one of the cudaMemcpyKind values"},
    {34, NO_GPU, "the libcuda that was found is the toolkit's stub, not a driver"},
    {35, NO_GPU, "there is no driver, or it is older than the toolkit"},
    {46, NO_GPU, "another process has the GPU to itself"},
    {52, OTHER, "a kernel was called without <<<grid, block>>>"},
    {98, WRONG_ARCH, "the function is not a kernel, or was not built for this GPU"},
    {100, NO_GPU, "the driver finds no GPU"},
    {101, OTHER, "there is no device with that number"},
    {209, WRONG_ARCH, "the program was not built for this GPU; use -arch=native"},
    {222, WRONG_ARCH,
     "the driver is older than the toolkit, and rejects its PTX; use -arch=native"},
    {400, OTHER, "the stream or event was never created, or is already destroyed"},
    {700, OTHER, "an index out of bounds, or a pointer that is not to device memory"},
    {701, OTHER, "the block needs more registers than there are; use fewer threads per block"},
    {702, OTHER, "the kernel ran too long for a GPU that also drives a display"},
    {710, OTHER, "an assert in the kernel failed"},
    {714, OTHER, "a thread's stack overflowed; raise cudaLimitStackSize"},
    {715, OTHER, "a call through a bad function pointer, or an instruction that this GPU lacks"},
    {716, OTHER, "a pointer was cast to a type that needs a stricter alignment"},
    {717, OTHER, "an operation was used on the wrong kind of memory, such as an atomic on a local"},
    {718, OTHER, "a call through a bad function pointer, such as the address of a host function"},
    {719, OTHER, "a bad address, an access outside shared memory, or __trap()"},
    {720, OTHER, "more blocks than can be resident at once; size the grid by occupancy"},
    {803, NO_GPU, "the driver's library and its kernel module differ; reboot after an update"},
    {900, OTHER, "this call is not allowed while a stream is being captured"},
    {901, OTHER, "an earlier error spoilt the capture"},
};

/* Failures with the same code, call and line. */
struct finding {
    const json_t *event;
    long long count;
    bool looked;
};

static long long last_order(const json_t *event)
{
    return json_get_integer(event, "last_order", json_get_integer(event, "order", 0));
}

/*
 * The innermost frames are the runtime's own; the first with a line is the one that asked. A
 * program without lines, such as a stripped one, gets the benefit of the doubt.
 */
static bool is_own_look(const json_t *look)
{
    const json_t *frames = json_object_get(look, "frames");

    for (size_t i = 0; i < json_array_size(frames); i++)
        if (json_get_text(json_array_get(frames, i), "file", NULL))
            return json_get_bool(json_array_get(frames, i), "own", false);
    return true;
}

struct looks {
    json_t *events;
    struct multimap by_process;
};

static bool was_looked_at(const struct looks *looks, const json_t *failure)
{
    struct positions own = multimap_find(&looks->by_process, event_process(failure).text);
    /* A sticky error is one error, however many later calls repeat it. */
    long long since = json_get_bool(failure, "sticky", false)
                          ? json_get_integer(failure, "order", 0)
                          : last_order(failure);

    for (size_t i = 0; i < own.count; i++) {
        const json_t *look = json_array_get(looks->events, own.items[i]);

        if (event_has_same_sender(look, failure) && event_agrees_on(look, failure, "code") &&
            last_order(look) > since && is_own_look(look))
            return true;
    }
    return false;
}

static const char *cause_of(const json_t *failure, const struct known_causes *known)
{
    const char *given = json_get_text(failure, "cause", NULL);

    for (size_t i = 0; i < COUNT_OF(usual_causes) && !given; i++) {
        const struct usual_cause *usual = &usual_causes[i];

        if (usual->code != json_get_integer(failure, "code", 0))
            continue;
        if (usual->group == NO_GPU && known->no_gpu)
            return known->no_gpu;
        if (usual->group == WRONG_ARCH && known->wrong_arch)
            return known->wrong_arch;
        return usual->cause;
    }
    return given ? given : json_get_text(failure, "text", "the cause is unknown");
}

/* Where a fault is best shown: at the access if that is known, else at the launch. */
static const json_t *place_of_failure(const json_t *failure)
{
    const json_t *place = place_of(json_object_get(failure, "fault"));

    if (!place)
        place = place_of(json_array_get(json_object_get(failure, "suspects"), 0));
    return place ? place : place_of(failure);
}

static void add_subject(const json_t *failure, struct buf *out)
{
    const json_t *suspects = json_object_get(failure, "suspects");
    const char *call = json_get_text(failure, "call", NULL);
    const char *kernel = json_get_text(failure, "kernel", NULL);
    size_t count = json_array_size(suspects);

    if (suspects && !count)
        buf_adds(out, "a kernel");
    else if (count)
        buf_adds(out, count > 1 ? "one of the kernels " : "kernel ");
    else if (kernel)
        buf_addf(out, "the launch of %s", kernel);
    else
        buf_adds(out, call ? call : "a kernel launch");
    for (size_t i = 0; i < count; i++) {
        const json_t *suspect = json_array_get(suspects, i);

        buf_addf(out, "%s%s", i ? ", " : "", json_get_text(suspect, "kernel", "(unnamed)"));
        if (count > 1) {
            buf_adds(out, " (");
            place_add(out, place_of(suspect));
            buf_addc(out, ')');
        }
    }
}

static void add_headline(const struct finding *finding, const struct known_causes *known,
                         struct buf *out)
{
    const json_t *failure = finding->event;

    place_add_prefix(out, place_of_failure(failure));
    add_subject(failure, out);
    buf_adds(out, " failed ");
    if (finding->count > 1 && !json_get_bool(failure, "sticky", false))
        buf_addf(out, "%lld times ", finding->count);
    buf_addf(out, "with %s: %s", json_get_text(failure, "name", "an error"),
             cause_of(failure, known));
    if (!text_ends(buf_text(out), "."))
        buf_addc(out, '.');
}

static void add_fault_details(const json_t *failure, bool is_live, struct buf *out)
{
    const json_t *fault = json_object_get(failure, "fault");
    const json_t *launch = place_of(json_array_get(json_object_get(failure, "suspects"), 0));
    const char *call = json_get_text(failure, "call", NULL);

    if (json_object_get(fault, "thread")) {
        buf_adds(out, "  It was ");
        place_add_thread(out, fault);
        if (json_get_bool(fault, "or_its_warp", false))
            buf_adds(out, " or another of its warp; --check tells which");
        if (launch) {
            buf_adds(out, ", launched at ");
            place_add(out, launch);
        }
        buf_adds(out, ".\n");
    }
    if (call && place_of(failure)) {
        buf_addf(out, "  The fault came to light in %s at ", call);
        place_add(out, place_of(failure));
        buf_adds(out, ".\n");
    }
    if (!fault)
        buf_addf(out, "  %%%%cu --check can find the line inside the kernel%s.\n",
                 is_live ? ", in a cell that makes its own data" : "");
}

/* A call made in a helper function says little without the line that called the helper. */
static void add_callers(const json_t *failure, struct buf *out)
{
    enum { CALLER_LIMIT = 3 };
    const json_t *frames = json_object_get(failure, "frames"), *previous = place_of(failure);
    int shown = 0;

    for (size_t i = 0; i < json_array_size(frames) && shown < CALLER_LIMIT; i++) {
        const json_t *frame = json_array_get(frames, i);

        if (!json_get_bool(frame, "own", false) || place_equal(frame, previous))
            continue;
        buf_adds(out, "  called from ");
        place_add(out, frame);
        buf_addc(out, '\n');
        previous = frame;
        shown++;
    }
}

static void add_error(const struct finding *finding, const struct known_causes *known,
                      struct buf *out)
{
    const json_t *failure = finding->event;

    add_headline(finding, known, out);
    buf_addc(out, '\n');
    place_add_source(out, place_of_failure(failure));
    if (json_object_get(failure, "suspects"))
        add_fault_details(failure, known->is_live, out);
    else
        add_callers(failure, out);
    if (finding->count > 1 && json_get_bool(failure, "sticky", false))
        buf_addf(out, "  %lld later call%s failed for the same reason.\n", finding->count - 1,
                 text_plural(finding->count - 1));
}

static bool belongs_to(const struct finding *finding, const json_t *failure, bool looked)
{
    return finding->looked == looked && event_agrees_on(finding->event, failure, "code") &&
           event_agrees_on(finding->event, failure, "call") &&
           event_agrees_on(finding->event, failure, "kernel") &&
           event_agrees_on(finding->event, failure, "probe") &&
           place_equal(place_of(finding->event), place_of(failure));
}

static struct finding *gather(const struct event_log *log, size_t *count)
{
    json_t *failures = event_log_find(log, JC_EVENT_FAILURE);
    struct looks looks = {.events = event_log_find(log, JC_EVENT_LOOKED)};
    struct finding *findings = NULL;

    for (size_t i = 0; i < json_array_size(looks.events); i++)
        multimap_add(&looks.by_process, event_process(json_array_get(looks.events, i)).text, i);

    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        bool looked = was_looked_at(&looks, failure);
        size_t known = 0;

        while (known < *count && !belongs_to(&findings[known], failure, looked))
            known++;
        if (known == *count)
            *APPEND(findings, *count) = (struct finding){failure, 0, looked};
        findings[known].count += json_get_count(failure, "count");
    }
    multimap_release(&looks.by_process);
    json_decref(looks.events);
    json_decref(failures);
    return findings;
}

void cuda_errors_report(const struct event_log *log, const struct known_causes *known,
                        struct buf *errors, struct strv *notes)
{
    size_t count = 0, failed = 0, noted = 0;
    struct finding *findings = gather(log, &count);

    for (size_t i = 0; i < count; i++) {
        struct buf note = BUF_INIT;

        if (!findings[i].looked && !json_get_bool(findings[i].event, "probe", false)) {
            if (failed++ < SHOWN_LIMIT)
                add_error(&findings[i], known, errors);
        } else if (noted++ < SHOWN_LIMIT) {
            add_headline(&findings[i], known, &note);
            strv_take(notes, buf_detach(&note));
        }
    }
    if (failed > SHOWN_LIMIT)
        buf_addf(errors, "Calls failed at %zu more places.\n", failed - SHOWN_LIMIT);
    if (noted > SHOWN_LIMIT)
        strv_pushf(notes, "calls failed at %zu more places.", noted - SHOWN_LIMIT);
    free(findings);
}
