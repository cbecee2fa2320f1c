/* Has Eigen's FFT built into the cache. */
#include "device/cpu/fft_engine.h"

#include "compile/runtime_library.h"
#include "device/cpu/gcc_options.h"
#include "device/cpu/libraries.h"

#include <stdlib.h>

enum tool_result fft_engine_add(const struct workspace *workspace, const struct build_spec *spec,
                                struct strv *link, struct buf *messages)
{
    char *eigen = gcc_options_links(spec, "cufft") ? libraries_find(LIBRARY_EIGEN) : NULL;
    struct strv flags = STRV_INIT;

    if (!eigen)
        return TOOL_OK;
    /* The last spares each product of complex numbers a test for infinities. */
    strv_push_all(&flags, "-isystem", eigen, "-DNDEBUG", "-fcx-limited-range", NULL);

    enum tool_result result = runtime_library_add(
        workspace, spec, &(struct runtime_recipe){RUNTIME_CPU_FFT, .flags = &flags}, link,
        messages);
    strv_release(&flags);
    free(eigen);
    return result;
}
