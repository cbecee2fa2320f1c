/* Reads and words the places in an event. */
#include "events/place.h"

#include "base/text.h"

const json_t *place_of(const json_t *holder)
{
    const json_t *frames = json_object_get(holder, "frames");

    for (size_t i = 0; i < json_array_size(frames); i++)
        if (json_get_bool(json_array_get(frames, i), "own", false))
            return json_array_get(frames, i);
    return NULL;
}

void place_add(struct buf *out, const json_t *frame)
{
    if (frame)
        buf_addf(out, "%s:%lld", json_get_text(frame, "file", "?"),
                 json_get_integer(frame, "line", 0));
    else
        buf_adds(out, "an unknown line");
}

void place_add_prefix(struct buf *out, const json_t *frame)
{
    if (frame) {
        place_add(out, frame);
        buf_adds(out, ": ");
    }
}

void place_add_source(struct buf *out, const json_t *frame)
{
    const char *source = json_get_text(frame, "source", NULL);

    if (source)
        buf_addf(out, "    %s\n", source);
}

static void add_triple(struct buf *out, const json_t *triple)
{
    for (size_t i = 0; i < 3; i++)
        buf_addf(out, "%c%lld", i ? ',' : '(',
                 (long long)json_integer_value(json_array_get(triple, i)));
    buf_addc(out, ')');
}

void place_add_thread(struct buf *out, const json_t *holder)
{
    buf_adds(out, "thread ");
    add_triple(out, json_object_get(holder, "thread"));
    buf_adds(out, " of block ");
    add_triple(out, json_object_get(holder, "block"));
}

bool place_equal(const json_t *left, const json_t *right)
{
    return text_equal(json_get_text(left, "file", ""), json_get_text(right, "file", "")) &&
           json_get_integer(left, "line", 0) == json_get_integer(right, "line", 0);
}
