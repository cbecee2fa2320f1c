/* The phrases that the reports of findings are made of. */
#include "report/failure/finding.h"

bool finding_says(const json_t *event, const char *key, const char *value)
{
    return text_equal(json_get_text(event, key, NULL), value);
}

void finding_add_bytes(struct buf *out, long long count)
{
    buf_addf(out, "%lld byte%s", count, text_plural(count));
}

void finding_add_actor(struct buf *out, const json_t *event)
{
    const char *kernel = json_get_text(event, "kernel", NULL);

    if (!json_object_get(event, "thread")) {
        if (kernel && !json_object_get(event, "call"))
            buf_addf(out, "kernel %s", kernel);
        else
            buf_adds(out, json_get_text(event, "call", "host code"));
        return;
    }
    place_add_thread(out, event);
    if (kernel)
        buf_addf(out, " in kernel %s", kernel);
}

const char *finding_verb(const json_t *event)
{
    if (finding_says(event, "action", "atomic"))
        return "atomically updated";
    return finding_says(event, "action", "write")  ? "wrote"
           : finding_says(event, "action", "read") ? "read"
                                                   : "used";
}

void finding_add_access(struct buf *out, const json_t *event)
{
    long long size = json_get_integer(event, "size", 0);

    buf_adds(out, "    ");
    finding_add_actor(out, event);
    buf_addf(out, " %s ", finding_verb(event));
    if (size)
        finding_add_bytes(out, size);
    else
        buf_adds(out, "memory");
}

void finding_add_allocation(struct buf *out, const json_t *allocation)
{
    const char *made_by = json_get_text(allocation, "made_by", "the program");
    const char *name = json_get_text(allocation, "name", NULL);

    buf_adds(out, "the ");
    finding_add_bytes(out, json_get_integer(allocation, "size", 0));
    if (text_equal(made_by, "launch"))
        buf_adds(out, " of dynamic shared memory");
    else if (text_equal(made_by, "variable"))
        buf_addf(out, name ? " of the variable %s" : " of a variable", name);
    else if (text_equal(made_by, "static"))
        buf_adds(out, " of a static or global variable");
    else if (text_equal(made_by, "new") && !place_of(allocation))
        buf_adds(out, " that a container holds");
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

void finding_add_position(struct buf *out, const json_t *event)
{
    const json_t *allocation = json_object_get(event, "allocation");

    if (allocation) {
        buf_addf(out, " at offset %lld of ", json_get_integer(allocation, "offset", 0));
        finding_add_allocation(out, allocation);
    }
    buf_addc(out, '\n');
}

void finding_add_line_with_place(struct buf *out, const char *text, const json_t *holder)
{
    if (!place_of(holder))
        return;
    buf_addf(out, "    %s ", text);
    place_add(out, place_of(holder));
    buf_addc(out, '\n');
}

void finding_add_other(struct buf *out, const json_t *event, const char *verb)
{
    const json_t *other = json_object_get(event, "other");

    if (!other)
        return;
    buf_adds(out, "    ");
    finding_add_actor(out, other);
    buf_addf(out, " %s at ", verb);
    place_add(out, place_of(other));
    buf_addc(out, '\n');
    if (!place_equal(place_of(other), place_of(event)))
        place_add_source(out, place_of(other));
}
