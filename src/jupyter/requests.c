/* The replies to the requests that only ask something. */
#include "jupyter/requests.h"

#include "base/utf8.h"
#include "jupyter/wire.h"

#include <stdlib.h>
#include <string.h>

json_t *requests_kernel_info(const struct language *language, const json_t *request)
{
    json_t *reply = language->describe(language->context);

    (void)request;
    json_object_set_new(reply, "status", json_string("ok"));
    json_object_set_new(reply, "protocol_version", json_string(WIRE_PROTOCOL_VERSION));
    json_object_set_new(reply, "debugger", json_true());
    json_object_set_new(reply, "supported_features", json_pack("[s]", "debugger"));
    return reply;
}

/* Clients count in code points; VS Code's count can overshoot, so it is clamped. */
static size_t cursor_of(const json_t *request, const char *code)
{
    long long position = json_get_integer(request, "cursor_pos", (long long)strlen(code));

    return utf8_offset(code, strlen(code), position > 0 ? (size_t)position : 0);
}

json_t *requests_complete(const struct language *language, const json_t *request)
{
    const char *code = json_get_text(request, "code", "");
    size_t cursor = cursor_of(request, code);
    struct completions found = {.start = cursor, .end = cursor};
    json_t *matches = json_array(), *types = json_array();

    language->complete(language->context, code, cursor, &found);

    json_int_t start = (json_int_t)utf8_count(code, found.start);
    json_int_t end = (json_int_t)utf8_count(code, found.end);
    for (size_t i = 0; i < found.matches.count; i++) {
        json_t *match = json_text(found.matches.items[i]);

        json_array_append_new(types, json_pack("{sIsIsOss}", "start", start, "end", end, "text",
                                               match, "type", found.types.items[i]));
        json_array_append_new(matches, match);
    }
    strv_release(&found.matches);
    strv_release(&found.types);
    return json_pack("{sssosIsIs{so}}", "status", "ok", "matches", matches, "cursor_start", start,
                     "cursor_end", end, "metadata", "_jupyter_types_experimental", types);
}

json_t *requests_inspect(const struct language *language, const json_t *request)
{
    const char *code = json_get_text(request, "code", "");
    struct buf text = BUF_INIT;
    json_t *data = json_object();
    bool found = language->inspect(language->context, code, cursor_of(request, code), &text);

    if (found)
        json_object_set_new(data, "text/plain", json_text(buf_text(&text)));
    buf_release(&text);
    return json_pack("{sssbsos{}}", "status", "ok", "found", found, "data", data, "metadata");
}

json_t *requests_is_complete(const struct language *language, const json_t *request)
{
    enum completeness completeness = language->completeness(json_get_text(request, "code", ""));

    if (completeness == CODE_INCOMPLETE)
        return json_pack("{ssss}", "status", "incomplete", "indent", "    ");
    return json_pack("{ss}", "status", completeness == CODE_COMPLETE ? "complete" : "invalid");
}

json_t *requests_comm_info(const struct language *language, const json_t *request)
{
    (void)language, (void)request;
    return json_pack("{sss{}}", "status", "ok", "comms");
}
