/* Tells the user's frames from those of libraries and of generated code. */
#include "debug/stack.h"

#include "base/files.h"
#include "base/text.h"
#include "debug/mi.h"
#include "source/cxx/outline.h"

#include <stdlib.h>
#include <string.h>

/* Unwinding an endless recursion would take minutes. */
enum { MOST_FRAMES = 256 };

void stack_read_text(const struct debuggee *debuggee, const json_t *frame, struct buf *text)
{
    const char *file = json_get_text(frame, "file", "");
    const json_t *cell = json_object_get(debuggee->run.cells, file);

    if (cell)
        buf_adds(text, json_get_text(cell, "text", ""));
    else
        file_read(json_get_text(frame, "path", file), text);
}

static json_t *describe_place(const struct debuggee *debuggee, const json_t *listed)
{
    const char *function = json_get_text(listed, "func", "??");
    json_t *place =
        json_pack("{sssssI}", "function", function, "file", json_get_text(listed, "fullname", ""),
                  "line", mi_number(listed, "line"));
    struct buf text = BUF_INIT;

    debuggee->run.annotate(debuggee->run.context, place);
    if (json_get_bool(place, "own", false))
        stack_read_text(debuggee, place, &text);

    struct outlined_function around =
        outline_function_around(buf_text(&text), (int)mi_number(listed, "line"), function);
    if (around.is_kernel && (around.has_name || strstr(function, "__device_stub")))
        json_object_set_new(place, "is_kernel", json_true());
    /* The compiler gives the code that constructs globals the file's last line, which is often
     * main's. */
    if (around.last_line &&
        (text_starts(function, "_GLOBAL__sub_") || text_starts(function, "__static_init")))
        json_object_set_new(place, "own", json_false());
    buf_release(&text);
    return place;
}

static json_t *place_of_listed(struct debuggee *debuggee, const json_t *listed)
{
    char *key = xasprintf("%s:%lld:%s", json_get_text(listed, "fullname", ""),
                          mi_number(listed, "line"), json_get_text(listed, "func", ""));

    if (!debuggee->places)
        debuggee->places = json_object();
    if (!json_object_get(debuggee->places, key))
        json_object_set_new(debuggee->places, key, describe_place(debuggee, listed));

    json_t *place = json_object_get(debuggee->places, key);
    free(key);
    return place;
}

void stack_read(struct debuggee *debuggee)
{
    struct stop *stop = &debuggee->stop;
    const json_t *listing = gdb_ask(debuggee->gdb, "-stack-list-frames 0 %d", MOST_FRAMES - 1);

    json_decref(stop->stack);
    json_decref(stop->frames);
    stop->stack = json_incref(json_object_get(listing, "stack"));
    stop->frames = json_array();
    for (size_t level = 0; level < json_array_size(stop->stack); level++) {
        json_t *place = place_of_listed(debuggee, json_array_get(stop->stack, level));

        /* On the host, a kernel's lines are those of the stub that launches it. */
        if (!json_get_bool(place, "own", false) ||
            (!stop->is_on_device && json_object_get(place, "is_kernel")))
            continue;

        json_t *frame = json_copy(place);
        json_object_set_new(frame, "level", json_integer((json_int_t)level));
        json_array_append_new(stop->frames, frame);
    }
}

void stack_read_own_thread(struct debuggee *debuggee)
{
    json_t *threads =
        json_incref(json_object_get(gdb_ask(debuggee->gdb, "-thread-info"), "threads"));

    debuggee->stop.is_on_device = debuggee->stop.has_lanes = false;
    for (size_t i = 0; i < json_array_size(threads); i++) {
        debuggee->host_thread = (long)mi_number(json_array_get(threads, i), "id");
        gdb_ask(debuggee->gdb, "-thread-select %ld", debuggee->host_thread);
        stack_read(debuggee);
        if (json_array_size(debuggee->stop.frames))
            break;
    }
    json_decref(threads);
}

int stack_depth(const struct stop *stop)
{
    return json_array_size(stop->stack) < MOST_FRAMES ? (int)json_array_size(stop->stack) : 0;
}

bool stack_has(const struct stop *stop, const char *function)
{
    for (size_t i = 0; i < json_array_size(stop->stack); i++)
        if (text_equal(json_get_text(json_array_get(stop->stack, i), "func", ""), function))
            return true;
    return false;
}

bool stack_is_in_stop_function(const json_t *record)
{
    return text_equal(json_get_text(json_object_get(record, "frame"), "func", ""),
                      JC_DEBUG_STOP_FUNCTION);
}

json_t *stack_own_top(const struct stop *stop)
{
    json_t *top = json_array_get(stop->frames, 0);

    return json_get_integer(top, "level", -1) == 0 ? top : NULL;
}

void stack_list_launched(const struct debuggee *debuggee, struct strv *kernels)
{
    const json_t *top = stack_own_top(&debuggee->stop);
    struct buf text = BUF_INIT;

    if (!top || debuggee->stop.is_on_device)
        return;
    stack_read_text(debuggee, top, &text);
    outline_list_launched(buf_text(&text), (int)json_get_integer(top, "line", 0), kernels);
    buf_release(&text);
}

char *stack_function_of(const json_t *frame)
{
    const char *name = json_get_text(frame, "function", "??"), *holder = strstr(name, "jc_body::");

    name = holder ? holder + strlen("jc_body::") : name;
    if (text_starts(name, "operator()") || strstr(name, "}::operator()"))
        return xstrdup("lambda");
    return xstrndup(name,
                    strstr(name, "operator") || *name == '(' ? strlen(name) : strcspn(name, "("));
}

void stack_read_triple(const char *text, unsigned triple[3])
{
    char *rest = (char *)(text ? text : "");

    for (int axis = 0; axis < 3; axis++)
        triple[axis] = (unsigned)strtoul(rest + strcspn(rest, "0123456789"), &rest, 10);
}

json_t *stack_add_index(json_t *object, const struct jc_debug_index *index)
{
    const unsigned *triples[] = {index->thread, index->block};

    for (int i = 0; i < 2; i++)
        json_object_set_new(object, i ? "block" : "thread",
                            json_pack("[III]", (json_int_t)triples[i][0], (json_int_t)triples[i][1],
                                      (json_int_t)triples[i][2]));
    return object;
}

void stack_add_thread(struct buf *words, const struct jc_debug_index *index)
{
    json_t *holder = stack_add_index(json_object(), index);

    place_add_thread(words, holder);
    json_decref(holder);
}

void stack_release(struct stop *stop)
{
    buf_release(&stop->problem);
    json_decref(stop->frames);
    json_decref(stop->stack);
    *stop = (struct stop){0};
}
