/* Turns the code addresses in events into functions and lines. */
#include "events/symbols.h"

#include "base/files.h"
#include "base/text.h"
#include "process/tool.h"

#include <stdlib.h>
#include <string.h>

enum { ADDRESS_LIMIT = 20000, MODULE_LIMIT = 32 };

struct resolver {
    /* From a module's path to an object, from an address in hexadecimal to its frames. */
    json_t *modules;
    const char *program;
    place_annotator *annotate;
    void *context;
};

typedef void holder_visitor(struct resolver *resolver, json_t *holder);

static void each_holder(struct resolver *resolver, json_t *value, holder_visitor *visit)
{
    const char *key;
    json_t *member;

    for (size_t i = 0; i < json_array_size(value); i++)
        each_holder(resolver, json_array_get(value, i), visit);
    json_object_foreach(value, key, member)
        if (!text_equal(key, "stack"))
            each_holder(resolver, member, visit);
    if (json_is_array(json_object_get(value, "stack")))
        visit(resolver, value);
}

static void each_event_holder(struct resolver *resolver, json_t *events, holder_visitor *visit)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        resolver->program = json_get_text(json_array_get(events, i), "program", "");
        each_holder(resolver, json_array_get(events, i), visit);
    }
}

/* Their debugging information, if it is installed, is large and says nothing of the user's code. */
static bool is_system_library(const char *path)
{
    return text_starts(path, "/lib") || text_starts(path, "/usr/");
}

/* The frames of one stack entry: empty until addr2line has answered, and NULL if it is not asked.
 */
static json_t *frames_of(struct resolver *resolver, const json_t *entry)
{
    const char *library = json_string_value(json_array_get(entry, 0));
    const char *path = library ? library : resolver->program;
    json_t *module = json_object_get(resolver->modules, path);
    char address[32];

    if (library && is_system_library(library))
        return NULL;
    if (!module && json_object_size(resolver->modules) < MODULE_LIMIT)
        json_object_set_new(resolver->modules, path, module = json_object());
    snprintf(address, sizeof address, "%llx",
             (unsigned long long)json_integer_value(library ? json_array_get(entry, 1) : entry));
    if (module && !json_object_get(module, address) && json_object_size(module) < ADDRESS_LIMIT)
        json_object_set_new(module, address, json_array());
    return json_object_get(module, address);
}

static void collect_addresses(struct resolver *resolver, json_t *holder)
{
    const json_t *stack = json_object_get(holder, "stack");

    for (size_t i = 0; i < json_array_size(stack); i++)
        frames_of(resolver, json_array_get(stack, i));
}

/* place = file ":" line [ " (discriminator N)" ] */
static json_t *read_frame(struct resolver *resolver, const char *function, char *place)
{
    char *colon = strrchr(place, ':');
    long line = colon ? strtol(colon + 1, NULL, 10) : 0;
    json_t *frame = json_pack("{so}", "function", json_text(function));

    if (line > 0 && !text_starts(place, "??")) {
        *colon = '\0';
        json_object_set_new(frame, "file", json_text(place));
        json_object_set_new(frame, "line", json_integer(line));
        resolver->annotate(resolver->context, frame);
    }
    return frame;
}

static void ask_addr2line(struct resolver *resolver, struct loop *loop, const char *path,
                          json_t *module)
{
    struct tool tool = {0};
    struct strv lines = STRV_INIT;
    json_t *frames = NULL, *unused;
    const char *address;

    strv_push_all(&tool.argv, "addr2line", "--addresses", "--functions", "--inlines", "--demangle",
                  "--exe", path, NULL);
    json_object_foreach(module, address, unused)
        strv_push(&tool.argv, address);
    if (tool_run(loop, &tool) == TOOL_OK)
        strv_split(&lines, buf_text(&tool.output), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *digits = text_after(lines.items[i], "0x");

        if (digits) {
            frames = json_object_get(module, digits + strspn(digits, "0"));
        } else if (frames && i + 1 < lines.count && !text_starts(lines.items[i], "addr2line:")) {
            json_array_append_new(frames, read_frame(resolver, lines.items[i], lines.items[i + 1]));
            i++;
        }
    }
    strv_release(&lines);
    tool_release(&tool);
}

static bool is_in_launch_stub(const json_t *frame)
{
    return text_ends(json_get_text(frame, "file", ""), ".stub.c");
}

/* A launch goes through nvcc's stub, called from a function that has the kernel's own line. */
static void disown_launch_stubs(json_t *frames)
{
    for (size_t i = 0; i < json_array_size(frames); i++) {
        if (is_in_launch_stub(json_array_get(frames, i)) ||
            (i > 0 && is_in_launch_stub(json_array_get(frames, i - 1)))) {
            json_t *copy = json_copy(json_array_get(frames, i));

            json_object_del(copy, "own");
            json_array_set_new(frames, i, copy);
        }
    }
}

static void attach_frames(struct resolver *resolver, json_t *holder)
{
    const json_t *stack = json_object_get(holder, "stack");
    json_t *frames = json_array();

    for (size_t i = 0; i < json_array_size(stack); i++) {
        const json_t *entry = json_array_get(stack, i);
        json_t *found = frames_of(resolver, entry);
        const char *symbol = json_string_value(json_array_get(entry, 2));

        if (json_array_size(found))
            json_array_extend(frames, found);
        else
            json_array_append_new(frames, json_pack("{ss}", "function", symbol ? symbol : "??"));
    }
    disown_launch_stubs(frames);

    json_t *earlier = json_incref(json_object_get(holder, "frames"));
    json_object_set_new(holder, "frames", frames);
    /* A tool's offsets are no addresses in a program that is linked at a fixed place. */
    if (earlier && !place_of(holder))
        json_object_set(holder, "frames", earlier);
    json_decref(earlier);
}

void symbols_resolve(struct loop *loop, json_t *events, place_annotator *annotate, void *context)
{
    struct resolver resolver = {json_object(), "", annotate, context};
    const char *path;
    json_t *module;

    each_event_holder(&resolver, events, collect_addresses);
    json_object_foreach(resolver.modules, path, module)
        ask_addr2line(&resolver, loop, path, module);
    each_event_holder(&resolver, events, attach_frames);
    json_decref(resolver.modules);
}
