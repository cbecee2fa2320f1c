/* Passes those requests to the guest, which counts in characters where we count in bytes. */
#include "notebook/python/assist.h"

#include "base/utf8.h"
#include "notebook/python/guest.h"
#include "notebook/state/python_host.h"
#include "source/cell/mistakes.h"

#include <string.h>

enum python_share python_assist_guess(const struct notebook *notebook, const char *code)
{
    if (mistakes_is_python(code))
        return PYTHON_SURELY;
    if (!guest_is_running(notebook) || strchr(code, ';') || strstr(code, "#include") ||
        strstr(code, "__global__"))
        return PYTHON_NONE;
    return PYTHON_PERHAPS;
}

static json_t *ask(struct notebook *notebook, const char *type, const char *code, size_t cursor)
{
    struct error unused;

    if (!notebook->python.open_peer || !guest_start(notebook, &unused))
        return NULL;
    json_decref(guest_ask(notebook, "follow",
                          json_pack("{sosI}", "host", python_host_describe(), "revision",
                                    (json_int_t)notebook->python.revision)));
    if (!guest_is_running(notebook))
        return NULL;
    return guest_request(notebook, type,
                         json_pack("{sosIsi}", "code", json_text(code), "cursor_pos",
                                   (json_int_t)utf8_count(code, cursor), "detail_level", 0),
                         NULL, &unused);
}

static size_t offset_of(const json_t *reply, const char *key, const char *code)
{
    return utf8_offset(code, strlen(code), (size_t)json_get_integer(reply, key, 0));
}

void python_assist_complete(struct notebook *notebook, const char *cell, const char *start,
                            size_t cursor, struct completions *found)
{
    size_t skipped = (size_t)(start - cell);
    json_t *reply = ask(notebook, "complete_request", start, cursor - skipped);
    const json_t *matches = json_object_get(reply, "matches");
    const json_t *types =
        json_object_get(json_object_get(reply, "metadata"), "_jupyter_types_experimental");
    size_t from = skipped + offset_of(reply, "cursor_start", start);

    if (json_array_size(matches) && (from != found->start || !found->matches.count)) {
        strv_release(&found->matches);
        strv_release(&found->types);
        found->start = from;
        found->end = skipped + offset_of(reply, "cursor_end", start);
    }
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const char *match = json_string_value(json_array_get(matches, i));

        if (match && !strv_contains(&found->matches, match)) {
            strv_push(&found->matches, match);
            strv_push(&found->types, json_get_text(json_array_get(types, i), "type", "instance"));
        }
    }
    json_decref(reply);
}

bool python_assist_inspect(struct notebook *notebook, const char *cell, const char *start,
                           size_t cursor, struct buf *text)
{
    json_t *reply = ask(notebook, "inspect_request", start, cursor - (size_t)(start - cell));
    bool is_found = json_get_bool(reply, "found", false);

    buf_adds(text, json_get_text(json_object_get(reply, "data"), "text/plain", ""));
    json_decref(reply);
    return is_found;
}
