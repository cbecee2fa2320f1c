/* Judges by the stack alone, so that whatever has stopped gdb in between makes no difference. */
#include "debug/steps.h"

#include "debug/stack.h"

static const char CONTINUE[] = "-exec-continue", FINISH[] = "-exec-finish", NEXT[] = "-exec-next";

void steps_begin(struct debuggee *debuggee, enum jc_debug_step kind)
{
    struct stop *stop = &debuggee->stop;
    json_t *from = json_array_get(stop->frames, 0);
    int depth = stack_depth(stop);

    steps_end(debuggee);
    stop->ends_line = false;
    debuggee->step = (struct stepping){kind,
                                       debuggee->host_thread,
                                       stop->is_on_device,
                                       stop->index,
                                       debuggee->launch,
                                       depth ? depth - (int)json_get_integer(from, "level", 0) : 0,
                                       json_incref(from)};
}

void steps_end(struct debuggee *debuggee)
{
    json_decref(debuggee->step.from);
    debuggee->step = (struct stepping){0};
}

static const char *leave_other_code(struct debuggee *debuggee, int depth)
{
    const struct stepping *step = &debuggee->step;

    if (!step->from || (depth < step->depth && !json_array_size(debuggee->stop.frames))) {
        steps_end(debuggee);
        return CONTINUE;
    }
    /* A snippet's main has generated lines between the user's. */
    return depth && depth == step->depth ? NEXT : FINISH;
}

const char *steps_next_command(struct debuggee *debuggee)
{
    struct stepping *step = &debuggee->step;
    const json_t *top = stack_own_top(&debuggee->stop);
    int depth = stack_depth(&debuggee->stop);

    if (!top)
        return leave_other_code(debuggee, depth);
    if (depth != step->depth)
        return (depth > step->depth || !depth) && step->depth && step->kind != JC_STEP_IN ? FINISH
                                                                                          : NULL;
    if (step->kind == JC_STEP_OUT)
        return depth || place_equal(top, step->from) ? FINISH : NULL;
    if (!place_equal(top, step->from) || debuggee->stop.ends_line)
        return NULL;
    return step->kind == JC_STEP_IN ? "-exec-step" : NEXT;
}
