/* Turns cuda-gdb's signals into the errors that the runtime would have returned. */
#include "device/gpu/exceptions.h"

#include "base/files.h"
#include "base/text.h"
#include "debug/mi.h"
#include "debug/stack.h"
#include "events/event.h"

static const struct {
    const char *numbers; /* of CUDA_EXCEPTION_N; NULL for any other, and for __trap() */
    int code;
    const char *name;
} errors[] = {
    {"1 5 10 14", 700, "cudaErrorIllegalAddress"},
    {"12", 710, "cudaErrorAssert"},
    {"2 3 9", 714, "cudaErrorHardwareStackError"},
    {"4", 715, "cudaErrorIllegalInstruction"},
    {"6 11", 716, "cudaErrorMisalignedAddress"},
    {"7", 717, "cudaErrorInvalidAddressSpace"},
    {"8", 718, "cudaErrorInvalidPc"},
    {NULL, 719, "cudaErrorLaunchFailure"},
};

static const char *number_in(const json_t *record)
{
    return text_after(json_get_text(record, "signal-name", ""), "CUDA_EXCEPTION_");
}

bool gpu_exceptions_include(const json_t *record)
{
    return number_in(record) || text_equal(json_get_text(record, "signal-name", ""), "SIGTRAP");
}

const char *gpu_exceptions_kernel(const struct stop *stop)
{
    return json_get_text(json_array_get(stop->stack, json_array_size(stop->stack) - 1), "func",
                         "a kernel");
}

/* The warp may have run on a little, so the record's own line is the better one. */
static void correct_line(struct debuggee *debuggee, const json_t *record)
{
    json_t *top = stack_own_top(&debuggee->stop);

    if (!top || !mi_number(record, "line") ||
        !text_equal(path_name(json_get_text(record, "filename", "")),
                    path_name(json_get_text(top, "file", ""))))
        return;
    json_object_set_new(top, "line", json_integer(mi_number(record, "line")));
    json_object_del(top, "source");
    debuggee->run.annotate(debuggee->run.context, top);
}

void gpu_exceptions_report(struct debuggee *debuggee, const json_t *record, int active_lanes)
{
    struct stop *stop = &debuggee->stop;
    json_t *failure = event_new(JC_EVENT_FAILURE);
    size_t row = 0;

    while (errors[row].numbers &&
           !(number_in(record) && text_is_among(number_in(record), errors[row].numbers)))
        row++;
    correct_line(debuggee, record);

    /* For all else, the GPU tells only which warp it was. */
    bool is_assert = errors[row].code == 710;
    json_t *fault = json_pack("{sosb}", "frames", json_deep_copy(stop->frames), "or_its_warp",
                              !is_assert && active_lanes > 1);
    json_object_update_new(failure, json_pack("{sisssbs[{ss}]so}", "code", errors[row].code, "name",
                                              errors[row].name, "sticky", true, "suspects",
                                              "kernel", gpu_exceptions_kernel(stop), "fault",
                                              stack_add_index(fault, &stop->index)));
    if (is_assert)
        stop->doubt =
            "A failed assert overwrites a GPU's registers, so locals may be false. For "
            "true ones, set a breakpoint here, and choose this thread with --thread and --block.";
    json_decref(debuggee->run.word_event(debuggee->run.context, failure, &stop->problem));
    event_log_add(debuggee->log, failure);
    json_decref(failure);
    stop->sequel = STOP_ENDS_DEVICE;
}
