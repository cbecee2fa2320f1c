/* A fatal signal in words, with a backtrace of the user's lines. */
#include "report/failure/crash.h"

#include "events/place.h"

#include <signal.h>
#include <string.h>

enum { NULL_PAGE_END = 65536, FRAME_LIMIT = 12 };

static const struct {
    int signal;
    const char *words;
    const char *cause;
} signals[] = {
    {SIGSEGV, "segmentation fault (SIGSEGV)", "it used memory that is not its own"},
    {SIGBUS, "bus error (SIGBUS)", "it used a misaligned address, or a mapped file's missing part"},
    {SIGFPE, "arithmetic exception (SIGFPE)", "most likely an integer division by zero"},
    {SIGILL, "illegal instruction (SIGILL)",
     "often a function that ends without returning its value"},
    {SIGABRT, "aborted (SIGABRT)",
     "a failed assert, an uncaught exception, a damaged heap, or abort()"},
    {SIGTRAP, "trap (SIGTRAP)", "it hit a breakpoint or __builtin_trap()"},
    {SIGKILL, "killed (SIGKILL)", "most often the system ran out of memory"},
    {SIGTERM, "terminated (SIGTERM)", "something asked it to stop"},
    {SIGPIPE, "broken pipe (SIGPIPE)", "it wrote to a pipe that nothing reads"},
};

static bool add_memory_cause(const json_t *event, struct buf *out)
{
    const json_t *allocation = json_object_get(event, "allocation");
    long long address = json_get_integer(event, "address", -1);

    if (allocation) {
        bool freed = json_get_bool(allocation, "freed", false);

        buf_addf(out, "host code used %s (%lld bytes, allocated at ",
                 freed ? "memory that was already freed" : "a pointer to device memory",
                 json_get_integer(allocation, "size", 0));
        place_add(out, place_of(allocation));
        buf_adds(out,
                 freed ? ")" : "). Copy the data back with cudaMemcpy, or use cudaMallocManaged");
    } else if (json_get_bool(event, "overflow", false)) {
        buf_adds(out, "stack overflow, from a very large local array or endless recursion. Put "
                      "large arrays on the heap, with malloc or std::vector");
    } else if (address >= 0 && address < NULL_PAGE_END) {
        buf_adds(out, "it used a null pointer");
    } else {
        return false;
    }
    return true;
}

static void add_backtrace(const json_t *frames, struct buf *out)
{
    int shown = 0;

    for (size_t i = 0; i < json_array_size(frames) && shown < FRAME_LIMIT; i++) {
        const json_t *frame = json_array_get(frames, i);
        size_t first = i;

        if (!json_get_bool(frame, "own", false))
            continue;
        while (json_equal(frame, json_array_get(frames, i + 1)))
            i++;
        buf_adds(out, shown++ ? "  called from " : "  at ");
        place_add(out, frame);
        buf_addf(out, " in %.200s", json_get_text(frame, "function", "?"));
        if (i > first)
            buf_addf(out, " (%zu times or more)", i - first + 1);
        buf_addc(out, '\n');
        place_add_source(out, frame);
    }
}

void crash_report(int signal, const json_t *event, struct buf *out)
{
    size_t known = 0;

    while (known < COUNT_OF(signals) && signals[known].signal != signal)
        known++;
    place_add_prefix(out, place_of(event));
    if (known == COUNT_OF(signals)) {
        buf_addf(out, "the program died of signal %d (%s)", signal, strsignal(signal));
    } else {
        buf_addf(out, "%s: ", signals[known].words);
        if (!add_memory_cause(event, out))
            buf_adds(out, signals[known].cause);
    }
    buf_adds(out, ".\n");
    add_backtrace(json_object_get(event, "frames"), out);
}
