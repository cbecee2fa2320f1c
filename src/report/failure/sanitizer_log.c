/* Parses compute-sanitizer's log: records of a headline and indented details. */
#include "report/failure/sanitizer_log.h"

#include "base/strv.h"
#include "base/text.h"
#include "events/event.h"
#include "report/failure/sanitizer_frame.h"

#include <stdlib.h>
#include <string.h>

static const char MARGIN[] = "========= ";

/* Farther than this from an allocation, and than its size, an address is no mere overrun. */
static const long long FAR_AWAY = 64 << 20, FIRST_PAGES = 1 << 20;

struct reader {
    struct sanitizer_log log;
    place_annotator *annotate;
    void *context;
    json_t *finding;     /* the record being read, which the log holds; or NULL */
    json_t *race_access; /* the first of a race's accesses; or NULL */
    const char *unknown; /* a headline that is a finding only if a place follows; or NULL */
    long long address;
    long long host_address; /* of the frame on the line before */
};

static const char *after(const char *text, const char *words)
{
    const char *found = strstr(text, words);

    return found ? found + strlen(words) : NULL;
}

/* Decimal with thousands separators, or hexadecimal. 0 for NULL. */
static long long read_number(const char *text)
{
    unsigned long long value = 0;

    if (text && text_starts(text, "0x"))
        return (long long)(strtoull(text, NULL, 16) & (~0ULL >> 1));
    for (; text && ((*text >= '0' && *text <= '9') || *text == ','); text++)
        if (*text != ',')
            value = value * 10 + (unsigned)(*text - '0');
    return (long long)(value & (~0ULL >> 1));
}

static json_t *read_triple(const char *text)
{
    json_t *triple = json_array();

    for (int i = 0; i < 3 && text && *text; i++) {
        char *end;

        json_array_append_new(triple, json_integer(strtoll(text + 1, &end, 10)));
        text = end;
    }
    return triple;
}

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_text(text));
}

static json_t *member_made(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

static json_t *read_frame(const struct reader *reader, const char *text)
{
    json_t *frame = sanitizer_frame_read(text);

    if (json_object_get(frame, "file"))
        reader->annotate(reader->context, frame);
    return frame;
}

static void begin_finding(struct reader *reader, const char *kind)
{
    reader->finding = event_new(JC_EVENT_CHECK);
    json_object_set_new(reader->finding, "kind", json_text(kind));
    json_array_append_new(reader->log.findings, reader->finding);
    reader->log.printed += !reader->race_access;
    reader->unknown = NULL;
}

/* "... __global__ [memory] write of size 4 bytes" */
static void begin_access(struct reader *reader, const char *kind, const char *line)
{
    const char *space = strstr(line, "__shared__")  ? "shared"
                        : strstr(line, "__local__") ? "local"
                                                    : "global";
    const char *action = strstr(line, " read")    ? "read"
                         : strstr(line, " write") ? "write"
                                                  : "atomic";

    begin_finding(reader, kind);
    set_text(reader->finding, "space", space);
    set_text(reader->finding, "action", action);
    json_object_set_new(reader->finding, "size", json_integer(read_number(after(line, "size "))));
}

/* "Write access at" frame. This report names no threads. */
static json_t *read_race_access(const struct reader *reader, const char *text)
{
    const char *frame = after(text, " at ");

    return json_pack("{sssss[o]}", "action", text_starts(text, "Read") ? "read" : "write", "call",
                     "another thread", "frames", read_frame(reader, frame ? frame : ""));
}

/* "Read access at" frame "[1024 hazards]" */
static void add_race(struct reader *reader, const char *text)
{
    json_t *access = read_race_access(reader, text);
    const json_t *frame = json_array_get(json_object_get(access, "frames"), 0);
    const char *count = strrchr(text, '[');
    const char *function = json_get_text(frame, "function", NULL);
    char *actor = function ? xasprintf("a thread in %s()", function) : xstrdup("a thread");

    begin_finding(reader, "race");
    json_object_update(reader->finding, access);
    set_text(reader->finding, "space", "shared");
    set_text(reader->finding, "call", actor);
    json_object_set(reader->finding, "other", reader->race_access);
    json_object_set_new(reader->finding, "count", json_integer(count ? read_number(count + 1) : 1));
    json_decref(access);
    free(actor);
}

static void begin_barrier(struct reader *reader, const char *line)
{
    if (strstr(line, "Divergent")) {
        begin_finding(reader, "divergent_barrier");
        set_text(reader->finding, "action", "barrier");
    } else {
        begin_finding(reader, "a warp function's mask does not match the lanes that call it");
    }
}

/* Returns whether the line was the tool's own talk rather than a finding. */
static bool read_remark(struct reader *reader, const char *line)
{
    const char *error = text_after(line, "Error: ");

    if (text_starts(line, "ERROR SUMMARY: ") || text_starts(line, "RACECHECK SUMMARY: ")) {
        if (reader->log.total < 0)
            reader->log.total = read_number(after(line, ": "));
    } else if (strstr(line, "didn't terminate successfully")) {
        reader->log.program_died = true;
    } else if (strstr(line, "before first instrumented API call")) {
        reader->log.never_used_cuda = true;
    } else if (error || text_starts(line, "Internal Sanitizer Error")) {
        if (!reader->log.problem)
            reader->log.problem = xstrdup(error ? error : line);
    } else {
        return text_starts(line, "Warning: ");
    }
    return true;
}

static void read_headline(struct reader *reader, const char *line)
{
    const char *race = after(line, "Race reported between ");

    json_decref(reader->race_access);
    reader->race_access = reader->finding = NULL;
    reader->unknown = NULL;
    if (!race && (!*line || read_remark(reader, line)))
        return;
    if (race) {
        reader->race_access = read_race_access(reader, race);
        reader->log.printed++;
    } else if (text_starts(line, "Invalid __") ||
               text_starts(line, "Host API memory access error")) {
        begin_access(reader, "out_of_bounds", line);
    } else if (text_starts(line, "Uninitialized __")) {
        begin_access(reader, "never_written", line);
    } else if (text_starts(line, "Malloc/Free Error")) {
        begin_finding(reader, "invalid_free");
    } else if (text_starts(line, "Barrier error")) {
        begin_barrier(reader, line);
    } else {
        reader->unknown = line;
    }
}

/* "... the nearest allocation at 0x7f08a0802400 of size 4,000 bytes" */
static void read_allocation(struct reader *reader, const char *line)
{
    long long offset = reader->address - read_number(after(line, "allocation at "));
    long long size = read_number(after(line, "of size "));
    long long distance = offset < 0 ? -offset : offset - size;

    if (distance > FAR_AWAY && distance > size)
        return;
    if (text_equal(json_get_text(reader->finding, "kind", ""), "wild_address"))
        set_text(reader->finding, "kind", "out_of_bounds");
    json_object_set_new(
        reader->finding, "allocation",
        json_pack("{sIsI}", "offset", (json_int_t)offset, "size", (json_int_t)size));
}

/* "ADDRESS is out of bounds". In global memory it is wild, unless an allocation proves near. */
static void read_address(struct reader *reader, const char *text)
{
    bool is_global = text_equal(json_get_text(reader->finding, "space", ""), "global");

    reader->address = read_number(text);
    if (strstr(text, "misaligned"))
        set_text(reader->finding, "kind", "misaligned");
    else if (is_global && strstr(text, "out of bounds"))
        set_text(reader->finding, "kind",
                 reader->address < FIRST_PAGES ? "null_pointer" : "wild_address");
}

/* "Uninitialized access to ADDRESS on access by cudaMemcpy source" */
static void read_call(json_t *finding, const char *line)
{
    const char *call = after(line, " on access by ");

    json_object_set_new(finding, "call", json_bytes(call, strcspn(call, " .")));
    set_text(finding, "action", strstr(call, "source") ? "read" : "write");
    if (text_starts(line, "Uninitialized"))
        set_text(finding, "kind", "never_written");
}

/* The host's and the device's names for a function differ in these parts. */
static bool are_namesakes(const char *device, const char *host)
{
    const char *named = text_after(device, "<unnamed>::");
    size_t length = strcspn(host, "<");

    device = named ? named : device;
    return strcspn(device, "<") == length && strncmp(device, host, length) == 0;
}

/* CUDA 12 also lists the function that calls nvcc's stub. It has the kernel's name and line. */
static void add_host_frame(struct reader *reader, const char *text)
{
    json_t *launch = member_made(reader->finding, "launch", json_object);
    json_t *frames = member_made(launch, "frames", json_array), *frame = read_frame(reader, text);
    const json_t *callee = json_array_get(frames, json_array_size(frames) - 1);
    bool calls_stub = text_ends(json_get_text(callee, "file", ""), ".stub.c") &&
                      are_namesakes(json_get_text(reader->finding, "kernel", ""),
                                    json_get_text(frame, "function", ""));

    if (calls_stub || sanitizer_frame_is_after_call(text))
        json_object_del(frame, "own");
    json_array_append_new(frames, frame);
    reader->host_address = sanitizer_frame_address(text);
}

/*
 * The versions that name a host frame's module on a line of its own are not to be trusted with its
 * line, so the stack is resolved later as any event's. A byte back is within the call in them all.
 */
static void add_call_to_resolve(struct reader *reader, const char *module)
{
    json_t *launch = json_object_get(reader->finding, "launch");

    if (launch && reader->host_address > 0)
        json_array_append_new(
            member_made(launch, "stack", json_array),
            json_pack("[oI]", json_text(module), (json_int_t)reader->host_address - 1));
    reader->host_address = 0;
}

static void read_detail(struct reader *reader, const char *line)
{
    if (reader->unknown && (text_starts(line, "at ") || text_starts(line, "Host Frame:")))
        begin_finding(reader, reader->unknown);

    json_t *finding = reader->finding;
    const char *rest;

    if (reader->race_access && (rest = text_after(line, "and ")))
        add_race(reader, rest);
    if (reader->race_access || !finding)
        return;
    if ((rest = text_after(line, "at ")) || (rest = text_after(line, "Device Frame:"))) {
        json_t *frame = read_frame(reader, rest);

        /* The outermost frame comes last. */
        json_object_set(finding, "kernel", json_object_get(frame, "function"));
        json_array_append_new(member_made(finding, "frames", json_array), frame);
    } else if ((rest = text_after(line, "Host Frame:"))) {
        add_host_frame(reader, rest);
    } else if ((rest = text_after(line, "in "))) {
        add_call_to_resolve(reader, rest);
    } else if ((rest = text_after(line, "by thread "))) {
        json_object_set_new(finding, "thread", read_triple(rest));
        json_object_set_new(finding, "block", read_triple(after(rest, "in block ")));
    } else if ((rest = text_after(line, "Access to ")) || (rest = text_after(line, "Access at ")) ||
               (rest = text_after(line, "Address "))) {
        read_address(reader, rest);
    } else if (strstr(line, "the nearest allocation at ")) {
        read_allocation(reader, line);
    } else if (strstr(line, " on access by ")) {
        read_call(finding, line);
    }
}

struct sanitizer_log sanitizer_log_read(const char *log, place_annotator *annotate, void *context)
{
    struct reader reader = {{json_array(), .total = -1}, .annotate = annotate, .context = context};
    struct strv lines = STRV_INIT;

    strv_split(&lines, log, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = text_after(lines.items[i], MARGIN);

        if (line && *line == ' ')
            read_detail(&reader, line + strspn(line, " "));
        else if (line)
            read_headline(&reader, line);
    }
    if (reader.log.total > 0 && !reader.log.printed && !reader.log.problem)
        reader.log.problem =
            xasprintf("it counts errors, in a form that is unknown here:\n%.2000s", log);
    json_decref(reader.race_access);
    strv_release(&lines);
    return reader.log;
}

void sanitizer_log_release(struct sanitizer_log *log)
{
    json_decref(log->findings);
    free(log->problem);
    *log = (struct sanitizer_log){0};
}
