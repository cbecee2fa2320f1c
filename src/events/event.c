/* Makes events, and tells their kinds. */
#include "events/event.h"

#include "base/text.h"
#include "base/utf8.h"

#include <stdio.h>

json_t *event_new(enum jc_event_kind kind)
{
    return json_pack("{ss}", "event", jc_event_name(kind));
}

json_t *event_with_text(enum jc_event_kind kind, const char *text)
{
    json_t *event = event_new(kind);

    json_object_set_new(event, "text", json_text(text));
    return event;
}

json_t *event_parse(const char *line, size_t length)
{
    struct buf valid = BUF_INIT;

    utf8_repair(&valid, line, length);

    json_t *event = json_loadb(buf_text(&valid), valid.length, 0, NULL);
    buf_release(&valid);
    if (json_get_text(event, "event", NULL))
        return event;
    json_decref(event);
    return NULL;
}

enum jc_event_kind event_kind(const json_t *event)
{
    const char *name = json_get_text(event, "event", "");
    enum jc_event_kind kind = 0;

    while (kind < JC_EVENT_UNKNOWN && !text_equal(name, jc_event_name(kind)))
        kind++;
    return kind;
}

bool event_is(const json_t *event, enum jc_event_kind kind)
{
    return text_equal(json_get_text(event, "event", NULL), jc_event_name(kind));
}

bool event_agrees_on(const json_t *left, const json_t *right, const char *key)
{
    const json_t *one = json_object_get(left, key), *other = json_object_get(right, key);

    return one == other || json_equal(one, other);
}

struct event_process event_process(const json_t *event)
{
    struct event_process process;

    snprintf(process.text, sizeof process.text, "%lld", json_get_integer(event, "pid", 0));
    return process;
}

bool event_has_same_sender(const json_t *left, const json_t *right)
{
    return event_agrees_on(left, right, "pid") && event_agrees_on(left, right, "library") &&
           event_agrees_on(left, right, "rank");
}
