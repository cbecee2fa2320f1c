/* Numbers and wraps what is sent. */
#include "debug/messages.h"

static json_int_t sequence;

const char *messages_command(const struct debug_call *call)
{
    return json_get_text(call->request, "command", "");
}

const json_t *messages_arguments(const struct debug_call *call)
{
    return json_object_get(call->request, "arguments");
}

void messages_respond(struct debug_call *call, json_t *body, const char *why_not)
{
    json_t *response =
        json_pack("{sIsssIsssb}", "seq", ++sequence, "type", "response", "request_seq",
                  (json_int_t)json_get_integer(call->request, "seq", 0), "command",
                  messages_command(call), "success", body != NULL);

    if (!body)
        json_object_set_new(response, "message", json_text(why_not));
    /* JupyterLab reads the lists of some responses without asking whether they have failed. */
    json_object_set_new(response, "body",
                        body ? body
                             : json_pack("{s[]s[]s[]}", "stackFrames", "scopes", "variables"));
    call->respond(call, response);
}

void messages_send_event(struct debug_client *client, const char *name, json_t *body)
{
    client->send_event(client, json_pack("{sIssssso}", "seq", ++sequence, "type", "event", "event",
                                         name, "body", body));
}
