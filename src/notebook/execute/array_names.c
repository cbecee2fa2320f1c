/* Reads each text once, for all the accesses of the kernels in it. */
#include "notebook/execute/array_names.h"

#include "base/set.h"
#include "base/text.h"
#include "events/event.h"
#include "notebook/state/frames.h"
#include "source/cxx/kernel_names.h"

static const json_t *kernel_place(const json_t *event)
{
    return event_is(event, JC_EVENT_PROFILE_ACCESS) ? place_of(json_object_get(event, "definition"))
                                                    : NULL;
}

static void name_array(json_t *event, const struct syntax *syntax)
{
    int line = (int)json_get_integer(kernel_place(event), "line", 0);
    const struct token *name =
        json_get_bool(event, "dynamic", false)
            ? kernel_names_dynamic_shared(syntax, line)
            : kernel_names_parameter(syntax, line, (size_t)json_get_integer(event, "argument", -1),
                                     (size_t)json_get_integer(event, "arguments", 0));

    if (name)
        json_object_set_new(event, "array", json_bytes(name->text, name->length));
}

static void name_from_text(json_t *events, const char *file, const struct buf *text)
{
    struct syntax syntax = syntax_of(tokens_read(buf_text(text), text->length));

    for (size_t i = 0; i < json_array_size(events); i++)
        if (text_equal(json_get_text(kernel_place(json_array_get(events, i)), "file", NULL), file))
            name_array(json_array_get(events, i), &syntax);
    syntax_release(&syntax);
}

void array_names_add(const struct notebook *notebook, json_t *events)
{
    struct set files = {0};

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *place = kernel_place(json_array_get(events, i));
        const char *file = json_get_text(place, "file", NULL);
        struct buf text = BUF_INIT;

        if (file && set_add(&files, file) && frames_read_text(notebook, place, &text))
            name_from_text(events, file, &text);
        buf_release(&text);
    }
    set_release(&files);
}
