/* Completes a run's events with what only the user's text can tell. */
#include "notebook/execute/code_facts.h"

#include "base/text.h"
#include "events/event.h"
#include "notebook/execute/array_names.h"
#include "notebook/state/frames.h"
#include "report/failure/finding.h"
#include "source/cxx/lines.h"

#include <string.h>

/* Each has the text read anew, and only so many are ever shown. */
enum { MOST_EVENTS = 256 };

typedef void fact_finder(json_t *event, const struct syntax *syntax, int line);

static void find_ignoring(json_t *event, const struct syntax *syntax, int line)
{
    json_object_set_new(
        event, "ignored",
        json_boolean(lines_ignore_result(syntax, line, json_get_text(event, "call", ""))));
}

/* A program may ask for the time again and again until the event is finished. */
static void find_polling(json_t *event, const struct syntax *syntax, int line)
{
    if (lines_have(syntax, line, "while") ||
        syntax_has(syntax, 0, syntax->tokens.count, "cudaErrorNotReady"))
        json_object_set_new(event, "intended", json_true());
}

static void find_array(json_t *event, const struct syntax *syntax, int line)
{
    const struct token *array =
        lines_find_array(syntax, line, (int)json_get_integer(event, "column", 0));

    if (!array)
        return;
    json_object_set_new(event, "array", json_bytes(array->text, array->length));
    /* `tile[0][i]` is a common way to walk over all of the rows. */
    if (token_is(array + 2, "0") && token_is(array + 3, "]") && token_is(array + 4, "["))
        json_object_set_new(event, "intended", json_true());
}

/* CUB's sorts and scans read past their data in shared memory, and then drop the value. */
static bool is_read_ahead_by_cub(const json_t *event)
{
    const json_t *frames = json_object_get(event, "frames"), *place = place_of(event);

    if (!finding_says(event, "kind", "never_written") || !finding_says(event, "space", "shared"))
        return false;
    for (size_t i = 0; i < json_array_size(frames) && json_array_get(frames, i) != place; i++)
        if (strstr(json_get_text(json_array_get(frames, i), "file", ""), "/cub/"))
            return true;
    return false;
}

static fact_finder *finder_for(const json_t *event)
{
    const char *kind = event_is(event, JC_EVENT_CHECK) ? json_get_text(event, "kind", "") : "";

    if (event_is(event, JC_EVENT_LIBRARY_FAILURE))
        return find_ignoring;
    return text_equal(kind, "unfinished_event") ? find_polling
           : text_equal(kind, "bad_index")      ? find_array
                                                : NULL;
}

void code_facts_add(const struct notebook *notebook, struct event_log *log)
{
    for (size_t i = 0, done = 0; i < json_array_size(log->events) && done < MOST_EVENTS; i++) {
        json_t *event = json_array_get(log->events, i);
        fact_finder *find = finder_for(event);
        const json_t *place = find ? place_of(event) : NULL;
        struct buf text = BUF_INIT;

        if (is_read_ahead_by_cub(event))
            json_object_set_new(event, "intended", json_true());
        if (place && frames_read_text(notebook, place, &text)) {
            struct syntax syntax = syntax_of(tokens_read(buf_text(&text), text.length));

            find(event, &syntax, (int)json_get_integer(place, "line", 0));
            syntax_release(&syntax);
            done++;
        }
        buf_release(&text);
    }
    array_names_add(notebook, log->events);
}
