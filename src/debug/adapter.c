/* Answers the requests that need no program. Jupyter adds some of its own to the protocol's. */
#include "debug/adapter.h"

#include "base/text.h"
#include "debug/messages.h"

#include <limits.h>
#include <stdlib.h>

struct request {
    struct adapter *adapter;
    struct loop *loop;
    const json_t *arguments;
    struct error err;
};

static json_t *describe_lines(const char *path, const json_t *lines)
{
    json_t *list = json_array();

    for (size_t i = 0; i < json_array_size(lines); i++)
        json_array_append_new(list, json_pack("{sbsOs{ss}}", "verified", true, "line",
                                              json_array_get(lines, i), "source", "path", path));
    return list;
}

/* It is how a page that has been reloaded finds everything again. */
static json_t *tell_state(struct request *request)
{
    const struct adapter *adapter = request->adapter;
    json_t *breakpoints = json_array(), *lines;
    const char *path;

    json_object_foreach(adapter->sources.lines, path, lines)
        json_array_append_new(breakpoints, json_pack("{ssso}", "source", path, "breakpoints",
                                                     describe_lines(path, lines)));
    return json_pack("{sb ss si ss ss so so sb sb s[]}", "isStarted", adapter->is_on, "hashMethod",
                     SOURCES_HASH, "hashSeed", SOURCES_SEED, "tmpFilePrefix", SOURCES_PREFIX,
                     "tmpFileSuffix", SOURCES_SUFFIX, "breakpoints", breakpoints, "stoppedThreads",
                     attendant_is_stopped(adapter->attendant) ? json_pack("[i]", ATTENDANT_THREAD)
                                                              : json_array(),
                     "richRendering", false, "copyToGlobals", false, "exceptionPaths");
}

static json_t *initialize(struct request *request)
{
    request->adapter->is_on = true;
    return json_pack("{sbsbsbs[]}", "supportsConfigurationDoneRequest", true,
                     "supportsTerminateRequest", true, "supportTerminateDebuggee", true,
                     "exceptionBreakpointFilters");
}

static json_t *attach(struct request *request)
{
    request->adapter->is_on = true;
    messages_send_event(request->adapter->client, "initialized", json_object());
    return json_object();
}

static json_t *terminate(struct request *request)
{
    if (request->adapter->attendant)
        loop_set_interrupted(request->loop, true);
    return json_object();
}

/* JupyterLab's stop button sends this too, and then attaches again and restores the breakpoints. */
static json_t *disconnect(struct request *request)
{
    struct adapter *adapter = request->adapter;

    adapter->is_on = false;
    json_object_clear(adapter->sources.lines);
    if (json_get_bool(request->arguments, "terminateDebuggee", false))
        return terminate(request);
    attendant_dismiss(adapter->attendant);
    return json_object();
}

static json_t *take_cell(struct request *request)
{
    char *path =
        sources_add_cell(&request->adapter->sources, json_get_text(request->arguments, "code", ""));
    json_t *body = json_pack("{ss}", "sourcePath", path);

    free(path);
    return body;
}

static const char *path_in(const struct request *request)
{
    return json_get_text(json_object_get(request->arguments, "source"), "path", "");
}

static json_t *tell_source(struct request *request)
{
    struct buf text = BUF_INIT;
    json_t *body = NULL;

    if (sources_read(&request->adapter->sources, path_in(request), &text))
        body = json_pack("{soss}", "content", json_bytes(buf_text(&text), text.length), "mimeType",
                         "text/x-c++src");
    else
        error_set(&request->err, "There is no cell or file %.1000s.", path_in(request));
    buf_release(&text);
    return body;
}

static json_t *set_breakpoints(struct request *request)
{
    struct adapter *adapter = request->adapter;
    const json_t *wanted = json_object_get(request->arguments, "breakpoints");

    if (sources_count_breakpoints(&adapter->sources, path_in(request)) + json_array_size(wanted) >=
        JC_DEBUG_BREAKPOINTS) {
        error_set(&request->err, "A notebook can have at most %d breakpoints.",
                  JC_DEBUG_BREAKPOINTS - 1);
        return NULL;
    }

    json_t *lines = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        long long line = json_get_integer(json_array_get(wanted, i), "line", 0);

        if (line > 0 && line <= INT_MAX)
            json_array_append_new(lines, json_integer(line));
    }

    json_t *body = json_pack("{so}", "breakpoints", describe_lines(path_in(request), lines));
    sources_set_breakpoints(&adapter->sources, path_in(request), lines);
    attendant_note_new_breakpoints(adapter->attendant);
    return body;
}

static const struct {
    const char *command;
    json_t *(*answer)(struct request *request);
    const char *empty_list; /* with no `answer`: the one member of the body, if it has any */
} request_kinds[] = {
    {"debugInfo", .answer = tell_state},
    {"initialize", .answer = initialize},
    {"attach", .answer = attach},
    {"disconnect", .answer = disconnect},
    {"terminate", .answer = terminate},
    {"dumpCell", .answer = take_cell},
    {"source", .answer = tell_source},
    {"setBreakpoints", .answer = set_breakpoints},
    {.command = "configurationDone"},
    {"setExceptionBreakpoints", .empty_list = "breakpoints"},
    {"inspectVariables", .empty_list = "variables"},
    {"modules", .empty_list = "modules"},
};

void adapter_serve(struct adapter *adapter, struct loop *loop, struct debug_call *call)
{
    struct request request = {adapter, loop, .arguments = messages_arguments(call)};

    adapter->client = call->client;
    for (size_t i = 0; i < COUNT_OF(request_kinds); i++) {
        const char *list = request_kinds[i].empty_list;

        if (text_equal(request_kinds[i].command, messages_command(call))) {
            messages_respond(call,
                             request_kinds[i].answer ? request_kinds[i].answer(&request)
                             : list                  ? json_pack("{s[]}", list)
                                                     : json_object(),
                             request.err.message);
            return;
        }
    }
    error_set(&request.err, "This debugger has no request \"%.100s\".", messages_command(call));
    if (!attendant_take(adapter->attendant, call))
        messages_respond(call, NULL, request.err.message);
}

bool adapter_begin_run(struct adapter *adapter, const struct debug_run *run, struct run_plan *plan,
                       struct error *err)
{
    adapter->attendant = attendant_new(run, &adapter->sources, adapter->client, plan, err);
    return adapter->attendant;
}

void adapter_end_run(struct adapter *adapter)
{
    attendant_free(adapter->attendant);
    adapter->attendant = NULL;
}

void adapter_release(struct adapter *adapter)
{
    sources_release(&adapter->sources);
}
