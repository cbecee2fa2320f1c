/* The calls and fields that CUDA 13 removed or changed. */
#include "compile/compat.h"

#include "base/files.h"
#include "base/installed.h"

#include <stdlib.h>
#include <string.h>

#define RENAMED(name, instead)                                                                     \
    {                                                                                              \
        name, name, instead                                                                        \
    }
#define TAKES_LOCATION(name, instead)                                                              \
    {                                                                                              \
        name, "cudaMemLocation", instead                                                           \
    }
#define TAKES_EDGE_DATA(name)                                                                      \
    {                                                                                              \
        name, "cudaGraphEdgeData", "nullptr for edge data before the count"                        \
    }

/* What jc_compat.h restores. g++ may name only the type of the argument that does not fit. */
static const struct {
    const char *name;
    const char *other_sign;
    const char *instead;
} restored_calls[] = {
    RENAMED("cudaThreadSynchronize", "cudaDeviceSynchronize"),
    RENAMED("cudaThreadExit", "cudaDeviceReset"),
    RENAMED("cudaThreadSetLimit", "cudaDeviceSetLimit"),
    RENAMED("cudaThreadGetLimit", "cudaDeviceGetLimit"),
    RENAMED("cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"),
    RENAMED("cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"),
    RENAMED("cudaMemAdvise_v2", "cudaMemAdvise"),
    RENAMED("cudaMemPrefetchAsync_v2", "cudaMemPrefetchAsync"),
    RENAMED("cudaEventElapsedTime_v2", "cudaEventElapsedTime"),
    RENAMED("cudaGetDeviceProperties_v2", "cudaGetDeviceProperties"),
    TAKES_LOCATION("cudaMemPrefetchAsync",
                   "a cudaMemLocation and flags in place of the int device"),
    TAKES_LOCATION("cudaMemAdvise", "a cudaMemLocation in place of the int device"),
    TAKES_EDGE_DATA("cudaGraphAddDependencies"),
    TAKES_EDGE_DATA("cudaGraphRemoveDependencies"),
    TAKES_EDGE_DATA("cudaGraphGetEdges"),
    TAKES_EDGE_DATA("cudaGraphNodeGetDependencies"),
    TAKES_EDGE_DATA("cudaGraphNodeGetDependentNodes"),
    TAKES_EDGE_DATA("cudaGraphAddNode"),
};

/* The fields of cudaDeviceProp that it restores, each with the attribute that replaces it. */
static const struct {
    const char *name;
    const char *attribute;
} restored_fields[] = {
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {"cooperativeMultiDeviceLaunch", NULL},
};

static const char CALLS_MACRO[] = "JC_OLD_CALLS", FIELDS_MACRO[] = "JC_OLD_FIELDS";

static bool has_flag(const struct flags *flags, const char *name, const char *value)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flag_is(&flags->items[i], name) && text_equal(flags->items[i].value, value))
            return true;
    return false;
}

static void ask_for_part(struct flags *flags, const char *macro)
{
    char *header = compat_header();

    flags_add(flags, "D", macro);
    if (!has_flag(flags, "include", header))
        flags_add(flags, "include", header);
    free(header);
}

void compat_list_calls(const char *text, struct strv *calls)
{
    for (size_t i = 0; i < COUNT_OF(restored_calls); i++)
        if (text_has_word(text, restored_calls[i].name))
            strv_push_unique(calls, restored_calls[i].name);
}

bool compat_restore_calls(const char *messages, const struct strv *calls, struct flags *flags,
                          struct strv *notes)
{
    size_t before = notes->count;

    if (has_flag(flags, "D", CALLS_MACRO))
        return false;
    for (size_t i = 0; i < COUNT_OF(restored_calls); i++)
        if (text_has_word(messages, restored_calls[i].name) ||
            (strv_contains(calls, restored_calls[i].name) &&
             strstr(messages, restored_calls[i].other_sign)))
            strv_pushf(notes,
                       "CUDA 13 no longer has %s as it is called here. It still builds in "
                       "the notebook; elsewhere use %s.",
                       restored_calls[i].name, restored_calls[i].instead);
    if (notes->count > before)
        ask_for_part(flags, CALLS_MACRO);
    return notes->count > before;
}

/* Whatever class is named, since the user's own may be derived from cudaDeviceProp. */
static bool is_missed(const char *messages, const char *field)
{
    static const char *const wordings[][2] = {
        {"has no member \"", "\""}, {"no member named '", "'"}, {"'", "' is not a member of"}};
    bool missed = false;

    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        char *wording = xasprintf("%s%s%s", wordings[i][0], field, wordings[i][1]);

        missed |= strstr(messages, wording) != NULL;
        free(wording);
    }
    return missed;
}

bool compat_restore_fields(const char *messages, struct flags *flags, struct strv *notes)
{
    struct buf fields = BUF_INIT, attributes = BUF_INIT;

    if (has_flag(flags, "D", FIELDS_MACRO))
        return false;
    for (size_t i = 0; i < COUNT_OF(restored_fields); i++) {
        if (!is_missed(messages, restored_fields[i].name))
            continue;
        buf_addf(&fields, "%s%s", fields.length ? ", " : "", restored_fields[i].name);
        if (restored_fields[i].attribute)
            buf_addf(&attributes, "%s%s",
                     attributes.length ? ", " : "; elsewhere use cudaDeviceGetAttribute with ",
                     restored_fields[i].attribute);
    }

    bool is_needed = fields.length > 0;
    if (is_needed) {
        ask_for_part(flags, FIELDS_MACRO);
        strv_pushf(notes,
                   "CUDA 13 removed %s from cudaDeviceProp. That still works in the notebook%s.",
                   fields.data, buf_text(&attributes));
    }
    buf_release(&attributes);
    buf_release(&fields);
    return is_needed;
}

static bool holds(const struct buf *contents, const char *text)
{
    return memmem(buf_text(contents), contents->length, text, strlen(text));
}

void compat_warn_of_mixed_inputs(const struct flags *flags, struct buf *messages)
{
    const char *with = NULL, *without = NULL;

    for (size_t i = 0; i < flags->count; i++) {
        const char *path = flags->items[i].value;
        struct buf contents = BUF_INIT;

        if (flags->items[i].kind != FLAG_INPUT ||
            !text_is_among(path_extension(path), ".o .c .cu .cpp .cc .cxx"))
            continue;
        file_read(path, &contents);
        if (text_ends(path, ".o") ? holds(&contents, FIELDS_MACRO)
                                  : !text_ends(path, ".c") && has_flag(flags, "D", FIELDS_MACRO))
            with = path;
        else if (holds(&contents, "cudaDeviceProp") || holds(&contents, "cudaGetDeviceProperties"))
            without = path;
        buf_release(&contents);
    }
    if (with && without)
        buf_addf(
            messages,
            "warning: cudaDeviceProp has the fields that CUDA 13 removed in %s, but not in %s. "
            "If the two share one, the program is wrong: give nvcc all the sources in one "
            "command, as .cu or .cpp.\n",
            with, without);
}

void compat_hide_names(struct buf *messages)
{
    buf_replace(messages, "jc_device_properties", "cudaDeviceProp");
}

char *compat_header(void)
{
    return installed_path("runtime/include/jc_compat.h");
}
