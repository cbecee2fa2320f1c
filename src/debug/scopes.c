/* Chooses the names to show. Leaves their values to values.c. */
#include "debug/scopes.h"

#include "base/set.h"
#include "base/text.h"
#include "debug/expressions.h"
#include "debug/stack.h"
#include "source/cxx/outline.h"

#include <stdlib.h>
#include <string.h>

static const json_t *frame_of(const struct values *values)
{
    return json_array_get(values->debuggee->stop.frames, values->frame);
}

static bool select_frame(struct values *values, size_t frame, struct error *err)
{
    values->frame = frame;
    if (!frame_of(values))
        return error_set(err, "The stop has no such frame.");
    if (!json_object_get(frame_of(values), "level"))
        return error_set(err, "This came to light only after the thread had left that function, so "
                              "its variables are gone.");
    return gdb_ask(values->debuggee->gdb, "-stack-select-frame %lld",
                   json_get_integer(frame_of(values), "level", 0)) ||
           error_set(err, "%s", gdb_error(values->debuggee->gdb));
}

static json_t *scope(struct values *values, const char *name, struct node node)
{
    return json_pack("{sssIsb}", "name", name, "variablesReference",
                     (json_int_t)values_add_node(values, node), "expensive", false);
}

json_t *scopes_list(struct values *values, size_t frame, struct error *err)
{
    const struct stop *stop = &values->debuggee->stop;

    if (frame >= json_array_size(stop->frames)) {
        error_set(err, "The stop has no such frame.");
        return NULL;
    }
    values->frame = frame;

    json_t *scopes = json_pack("[o]", scope(values, "Locals", (struct node){.kind = NODE_LOCALS}));
    if (stop->has_lanes)
        json_array_append_new(scopes, scope(values, "Warp", (struct node){.kind = NODE_WARP}));
    return json_pack("{so}", "scopes", scopes);
}

static bool is_users(const char *name)
{
    return *name && !text_starts(name, "__") && !text_starts(name, "jc_") && !strpbrk(name, "#.");
}

static void list_out_of_scope(const struct values *values, long long line, struct set *names)
{
    struct buf text = BUF_INIT;

    stack_read_text(values->debuggee, frame_of(values), &text);
    outline_list_out_of_scope(buf_text(&text), (int)line, names);
    buf_release(&text);
}

/* Parameters first. gdb also lists those that have yet to be declared, with whatever they hold. */
static void list_locals(struct values *values, struct set *names)
{
    json_t *listed = json_object_get(
        gdb_ask(values->debuggee->gdb, "-stack-list-variables --no-values"), "variables");
    struct set undeclared = {0};
    json_t *each;
    size_t index;

    list_out_of_scope(values, json_get_integer(frame_of(values), "line", 0), &undeclared);
    json_array_foreach(listed, index, each)
        if (json_object_get(each, "arg") && is_users(json_get_text(each, "name", "")))
            set_add(names, json_get_text(each, "name", ""));
    json_array_foreach(listed, index, each)
        if (is_users(json_get_text(each, "name", "")) &&
            !set_has(&undeclared, json_get_text(each, "name", "")))
            set_add(names, json_get_text(each, "name", ""));
    set_release(&undeclared);
}

static void list_shared(const struct values *values, struct strv *sized, struct strv *dynamic)
{
    struct buf text = BUF_INIT;

    stack_read_text(values->debuggee, frame_of(values), &text);
    if (values->debuggee->stop.is_on_device)
        outline_list_shared(buf_text(&text), (int)json_get_integer(frame_of(values), "line", 0),
                            sized, dynamic);
    buf_release(&text);
}

static void add_triple(const char *name, const unsigned triple[3], json_t *variables)
{
    char *text = xasprintf("{x = %u, y = %u, z = %u}", triple[0], triple[1], triple[2]);

    json_array_append_new(variables, values_plain(name, text, 0));
    free(text);
}

static void open_locals(struct values *values, json_t *variables)
{
    const struct debuggee *debuggee = values->debuggee;
    struct strv sized = STRV_INIT, dynamic = STRV_INIT;
    struct set names = {0};

    list_locals(values, &names);
    list_shared(values, &sized, &dynamic);
    strv_extend(&sized, &dynamic);
    for (size_t i = 0; i < sized.count; i++)
        set_add(&names, sized.items[i]);
    if (debuggee->stop.is_on_device) {
        set_add(&names, "blockDim");
        set_add(&names, "gridDim");
    }
    SET_FOREACH(&names, name) {
        long long bytes = strv_contains(&dynamic, name)
                              ? (long long)(uint32_t)debuggee->page->dynamic_shared
                              : -1;
        json_t *variable = values_describe(values, name, name, bytes);

        /* The source's may lie in a block that has been left. */
        if (!variable && !strv_contains(&sized, name))
            variable = values_plain(name, gdb_error(debuggee->gdb), 0);
        if (variable)
            json_array_append_new(variables, variable);
    }
    set_release(&names);
    strv_release(&sized);
    strv_release(&dynamic);
}

static void add_lane(struct values *values, const char *name, const struct lane *lane,
                     struct buf *text)
{
    struct set hidden = {0};

    if (lane->state == JC_LANE_ENDED || lane->state == JC_LANE_UNSTARTED) {
        buf_adds(text, lane->state == JC_LANE_ENDED ? "has ended" : "has not started");
        return;
    }
    if (lane->state == JC_LANE_ELSEWHERE)
        list_out_of_scope(values, lane->line, &hidden);
    if (lane->value && !set_has(&hidden, name))
        values_add_text(values, name, lane->value, text);
    else
        buf_adds(text, "none");
    if (lane->state == JC_LANE_ELSEWHERE)
        buf_addf(text, " (waits at line %d)", lane->line);
    set_release(&hidden);
}

static void open_lanes(struct values *values, const char *name, json_t *variables)
{
    struct lane lanes[JC_DEBUG_LANES] = {0};

    values->debuggee->run.control->read_lanes(values->debuggee, frame_of(values), name, lanes);
    for (int i = 0; i < JC_DEBUG_LANES; i++) {
        struct buf text = BUF_INIT;
        char *label = xasprintf("lane %d", i);

        add_lane(values, name, &lanes[i], &text);
        if (lanes[i].state != JC_LANE_ABSENT)
            json_array_append_new(variables, values_plain(label, text.data, 0));
        buf_release(&text);
        free(label);
        free(lanes[i].value);
    }
}

/* JupyterLab asks for every scope at every stop, so the lanes are read only when one is opened. */
static void open_warp(struct values *values, json_t *variables)
{
    struct strv shared = STRV_INIT;
    struct set names = {0};

    list_locals(values, &names);
    list_shared(values, &shared, &shared);
    SET_FOREACH(&names, name)
        if (!strv_contains(&shared, name))
            json_array_append_new(
                variables,
                values_plain(name, "in each lane",
                             values_add_node(
                                 values, (struct node){NODE_LANES, .expression = (char *)name})));
    set_release(&names);
    strv_release(&shared);
}

json_t *scopes_open(struct values *values, long long reference, struct error *err)
{
    const struct stop *stop = &values->debuggee->stop;
    const struct node *found = values_find_node(values, reference);

    if (!found) {
        error_set(err, "That variable belongs to an earlier stop.");
        return NULL;
    }

    struct node node = *found;
    json_t *variables = json_array();

    if (stop->doubt && (node.kind == NODE_LOCALS || node.kind == NODE_WARP))
        json_array_append_new(variables, values_plain("note", stop->doubt, 0));
    if (node.kind == NODE_LOCALS && stop->is_on_device) {
        add_triple("threadIdx", stop->index.thread, variables);
        add_triple("blockIdx", stop->index.block, variables);
    }
    if (!select_frame(values, node.frame, err))
        json_array_append_new(variables, values_plain("note", err->message, 0));
    else if (node.kind == NODE_LOCALS)
        open_locals(values, variables);
    else if (node.kind == NODE_WARP)
        open_warp(values, variables);
    else if (node.kind == NODE_LANES)
        open_lanes(values, node.expression, variables);
    else
        values_open(values, node, variables);
    return json_pack("{so}", "variables", variables);
}

json_t *scopes_evaluate(struct values *values, size_t frame, const char *expression,
                        struct error *err)
{
    struct set locals = {0};
    struct buf result = BUF_INIT;
    json_t *body = NULL;

    if (!select_frame(values, frame, err))
        return NULL;
    list_locals(values, &locals);
    if (expressions_evaluate(values, expression, &locals, &result, err))
        body = json_pack("{sosi}", "result", json_text(buf_text(&result)), "variablesReference", 0);
    buf_release(&result);
    set_release(&locals);
    return body;
}
