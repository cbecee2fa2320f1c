/* The calls that CUDA 13 removed or changed. */
#include "compile/compat.h"

#include "base/installed.h"
#include "base/text.h"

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

void compat_list_calls(const char *text, struct strv *calls)
{
    for (size_t i = 0; i < COUNT_OF(restored_calls); i++)
        if (text_has_word(text, restored_calls[i].name))
            strv_push_unique(calls, restored_calls[i].name);
}

void compat_explain(const char *messages, const struct strv *calls, struct strv *notes)
{
    for (size_t i = 0; i < COUNT_OF(restored_calls); i++)
        if (text_has_word(messages, restored_calls[i].name) ||
            (strv_contains(calls, restored_calls[i].name) &&
             strstr(messages, restored_calls[i].other_sign)))
            strv_pushf(notes,
                       "CUDA 13 no longer has %s as it is called here. It still builds in "
                       "the notebook; elsewhere use %s.",
                       restored_calls[i].name, restored_calls[i].instead);
}

char *compat_header(void)
{
    return installed_path("runtime/include/jc_compat.h");
}
