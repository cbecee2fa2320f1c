/* Each is an object in the debuggee's array, at the index of its entry in the page; or null. */
#include "debug/breakpoints.h"

#include "base/files.h"
#include "base/text.h"
#include "debug/mi.h"
#include "debug/stack.h"
#include "source/cxx/outline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t free_index(const struct debuggee *debuggee)
{
    size_t index = 0;

    while (json_is_object(json_array_get(debuggee->breakpoints, index)))
        index++;
    return index;
}

/* `made` is gdb's answer. */
static void add(struct debuggee *debuggee, json_t *breakpoint, const json_t *made)
{
    size_t index = free_index(debuggee);
    struct jc_debug_breakpoint *entry = &debuggee->page->breakpoints[index];

    if (index >= JC_DEBUG_BREAKPOINTS)
        return;
    json_object_set_new(breakpoint, "number",
                        json_integer(mi_number(json_object_get(made, "bkpt"), "number")));
    if (json_array_set(debuggee->breakpoints, index, breakpoint) != 0)
        json_array_append(debuggee->breakpoints, breakpoint);
    *entry =
        (struct jc_debug_breakpoint){.line = (unsigned)json_get_integer(breakpoint, "line", 0)};
    snprintf(entry->file, sizeof entry->file, "%s",
             path_name(json_get_text(breakpoint, "file", "")));
    debuggee->page->breakpoint_count = (unsigned)json_array_size(debuggee->breakpoints);
}

/* gdb knows a file by the path that the compiler was given, which may lead through a link. */
static void insert(struct debuggee *debuggee, json_t *breakpoint)
{
    int line = (int)json_get_integer(breakpoint, "line", 0);
    char *command = xasprintf("-break-insert -f --line %d --source", line);
    struct buf text = BUF_INIT;

    stack_read_text(debuggee, breakpoint, &text);
    json_object_set_new(
        breakpoint, "last_line",
        json_integer(outline_function_around(buf_text(&text), line, NULL).last_line));
    add(debuggee, breakpoint,
        gdb_ask_about(debuggee->gdb, command, "%s",
                      path_name(json_get_text(breakpoint, "file", ""))));
    buf_release(&text);
    free(command);
}

static bool is_among(const json_t *breakpoint, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_object(json_array_get(list, i)) &&
            place_equal(json_array_get(list, i), breakpoint))
            return true;
    return false;
}

void breakpoints_update(struct debuggee *debuggee)
{
    json_t *wanted = sources_list_breakpoints(debuggee->sources, debuggee->run.cells), *each;
    size_t index;

    if (!debuggee->breakpoints)
        debuggee->breakpoints = json_array();
    json_array_foreach(debuggee->breakpoints, index, each) {
        if (!json_is_object(each) || (is_among(each, wanted) && !json_object_get(each, "for_step")))
            continue;
        gdb_ask(debuggee->gdb, "-break-delete %lld", json_get_integer(each, "number", 0));
        debuggee->page->breakpoints[index].line = 0;
        json_array_set(debuggee->breakpoints, index, json_null());
    }
    json_array_foreach(wanted, index, each)
        if (!is_among(each, debuggee->breakpoints))
            insert(debuggee, each);
    json_decref(wanted);
}

void breakpoints_add_for_step(struct debuggee *debuggee, const char *function)
{
    json_t *breakpoint = json_pack("{sb}", "for_step", true);

    add(debuggee, breakpoint, gdb_ask_about(debuggee->gdb, "-break-insert -f", "%s", function));
    json_decref(breakpoint);
}

static size_t index_of(const struct debuggee *debuggee, long long number)
{
    size_t index = 0;

    while (index < json_array_size(debuggee->breakpoints) &&
           json_get_integer(json_array_get(debuggee->breakpoints, index), "number", -1) != number)
        index++;
    return index;
}

static const json_t *numbered(const struct debuggee *debuggee, long long number)
{
    return json_array_get(debuggee->breakpoints, index_of(debuggee, number));
}

struct jc_debug_breakpoint *breakpoints_find(const struct debuggee *debuggee, long long number)
{
    return numbered(debuggee, number) ? &debuggee->page->breakpoints[index_of(debuggee, number)]
                                      : NULL;
}

const char *breakpoints_reason(const struct debuggee *debuggee, long long number)
{
    return json_object_get(numbered(debuggee, number), "for_step") ? "step" : "breakpoint";
}

bool breakpoints_cover(const struct debuggee *debuggee, long long number, const json_t *frame)
{
    long long last_line = json_get_integer(numbered(debuggee, number), "last_line", 0);

    return numbered(debuggee, number) && frame &&
           (!last_line || json_get_integer(frame, "line", 0) <= last_line);
}

static const json_t *location_at(const json_t *listed, long long address)
{
    const json_t *locations = json_object_get(listed, "locations");

    for (size_t i = 0; i < json_array_size(locations); i++)
        if (mi_number(json_array_get(locations, i), "addr") == address &&
            text_equal(json_get_text(json_array_get(locations, i), "enabled", ""), "y"))
            return json_array_get(locations, i);
    return mi_number(listed, "addr") == address &&
                   text_equal(json_get_text(listed, "enabled", ""), "y")
               ? listed
               : NULL;
}

long long breakpoints_at(struct debuggee *debuggee, const json_t *frame, struct buf *location)
{
    long long address = mi_number(frame, "addr");
    const json_t *table = json_object_get(gdb_ask(debuggee->gdb, "-break-list"), "BreakpointTable");
    const json_t *rows = json_object_get(table, "body");

    for (size_t i = 0; address && i < json_array_size(rows); i++) {
        const json_t *found = location_at(json_array_get(rows, i), address);
        long long number = mi_number(json_array_get(rows, i), "number");

        if (!found || !numbered(debuggee, number))
            continue;
        if (location)
            buf_adds(location, json_get_text(found, "number", ""));
        return number;
    }
    return 0;
}

static bool lies_within(const struct jc_debug_index *index, const struct jc_debug_index *sizes)
{
    for (int axis = 0; axis < 3; axis++)
        if (index->thread[axis] >= sizes->thread[axis] || index->block[axis] >= sizes->block[axis])
            return false;
    return true;
}

/* As it is typed, without the axes at the end that have their usual value. */
static void add_triple(struct buf *words, const char *before, const unsigned triple[3],
                       unsigned usual, const char *between)
{
    int axes = triple[2] != usual ? 3 : triple[1] != usual ? 2 : 1;

    for (int axis = 0; axis < axes; axis++)
        buf_addf(words, "%s%u", axis ? between : before, triple[axis]);
}

static void note_missed(const struct debuggee *debuggee, const json_t *breakpoint,
                        const struct jc_debug_breakpoint *entry)
{
    struct buf words = BUF_INIT;

    place_add_prefix(&words, json_object_get(breakpoint, "file") ? breakpoint : NULL);
    if (lies_within(&debuggee->run.chosen, &entry->sizes)) {
        buf_adds(&words, "the debugger did not stop here, because it follows ");
        stack_add_thread(&words, &debuggee->run.chosen);
        buf_adds(&words, ", which never came to this line.");
    } else {
        buf_addf(&words, "%.*s has no ", JC_DEBUG_NAME_SIZE, entry->kernel);
        stack_add_thread(&words, &debuggee->run.chosen);
        add_triple(&words, " to stop in: it was launched with a grid of ", entry->sizes.block, 1,
                   " x ");
        add_triple(&words, " and blocks of ", entry->sizes.thread, 1, " x ");
        buf_addc(&words, '.');
    }
    add_triple(&words, " One that came here is %%cu --thread ", entry->passer.thread, 0, ",");
    add_triple(&words, " --block ", entry->passer.block, 0, ",");
    output_note(debuggee->run.output, "%s.", words.data);
    buf_release(&words);
}

void breakpoints_note_missed(struct debuggee *debuggee, bool is_end)
{
    json_t *each;
    size_t index;

    json_array_foreach(debuggee->breakpoints, index, each) {
        const struct jc_debug_breakpoint *entry = &debuggee->page->breakpoints[index];

        if (!json_is_object(each) || !entry->was_passed || json_object_get(each, "was_noted") ||
            (lies_within(&debuggee->run.chosen, &entry->sizes) && (!is_end || entry->was_reached)))
            continue;
        json_object_set_new(each, "was_noted", json_true());
        note_missed(debuggee, each, entry);
    }
}
