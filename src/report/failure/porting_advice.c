/* Reads each error, as nvcc or g++ words it, with the source that is quoted under it. */
#include "report/failure/porting_advice.h"

#include "base/strv.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CASTS = 4 };

static const char ALLOCATORS[] = "malloc calloc realloc aligned_alloc alloca";

/* Each is followed by the wanted type, up to the same quote that it ends in. */
static const char *const conversions[] = {
    "a value of type \"void *\" cannot be used to initialize an entity of type \"",
    "a value of type \"void *\" cannot be assigned to an entity of type \"",
    "argument of type \"void *\" is incompatible with parameter of type \"",
    "invalid conversion from 'void*' to '",
};

/* From g++'s spelling to the one that people write. */
static const char *const spellings[][2] = {
    {"long long unsigned int", "unsigned long long"},
    {"long unsigned int", "unsigned long"},
    {"short unsigned int", "unsigned short"},
    {"long int", "long"},
    {"short int", "short"},
};

/* To be freed; or NULL if the error is about something else. */
static char *wanted_pointer_type(const char *error)
{
    struct buf type = BUF_INIT;

    for (size_t i = 0; i < COUNT_OF(conversions) && !type.length; i++) {
        const char *at = strstr(error, conversions[i]);

        if (!at)
            continue;
        at += strlen(conversions[i]);
        for (char quote = at[-1]; *at && *at != quote; at++) {
            if (*at == '*' && text_is_name_byte(at[-1]))
                buf_addc(&type, ' ');
            buf_addc(&type, *at);
        }
    }
    if (!strchr(buf_text(&type), '*')) {
        buf_release(&type);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        buf_replace(&type, spellings[i][0], spellings[i][1]);
    return buf_detach(&type);
}

/* The first that has no cast before it. To be freed; or NULL. */
static char *uncast_allocator(const char *source)
{
    char before = '\0';

    for (const char *at = source; *at;) {
        size_t length = 0;

        while (text_is_name_byte(at[length]))
            length++;
        if (length && before != ')' && text_among(at, length, ALLOCATORS))
            return xstrndup(at, length);
        if (*at != ' ')
            before = *at;
        at += length ? length : 1;
    }
    return NULL;
}

static void collect_cast(const char *error, const char *source, struct strv *casts)
{
    char *type = wanted_pointer_type(error), *allocator = uncast_allocator(source), *cast = NULL;

    if (type && allocator)
        cast = xasprintf("(%s)%s(...)", type, allocator);
    /* A void * in place of a void **, as for cudaMalloc, lacks an & and not a cast. */
    else if (type && !text_equal(type, "void **"))
        cast = xasprintf("(%s)pointer", type);
    else if (allocator && strstr(error, "return value type does not match"))
        cast = xasprintf("return (TYPE *)%s(...), with the function's type", allocator);
    if (cast && casts->count < MOST_CASTS)
        strv_push_unique(casts, cast);
    free(cast);
    free(allocator);
    free(type);
}

static const char *advice_on_waiting(const char *error)
{
    if (!strstr(error, "device code") && !strstr(error, "calling a __host__ function") &&
        !strstr(error, "Unresolved extern function"))
        return NULL;
    if (text_has_word(error, "cudaDeviceSynchronize"))
        return "CUDA 12 removed cudaDeviceSynchronize from device code. Move the work that needs a "
               "child kernel's results into a kernel of its own, and launch that with "
               "<<<grid, block, 0, cudaStreamTailLaunch>>>. To wait for the other threads of a "
               "block, use __syncthreads().";
    if (text_has_word(error, "cudaStreamSynchronize") ||
        text_has_word(error, "cudaEventSynchronize"))
        return "Device code cannot wait for a stream or an event. Launch the work that follows "
               "into the same stream, or into cudaStreamTailLaunch.";
    return NULL;
}

static const char *advice_on_samples(const char *error)
{
    bool is_undefined = strstr(error, "was not declared") || strstr(error, "is undefined");

    if (is_undefined &&
        (text_has_word(error, "checkCudaErrors") || text_has_word(error, "getLastCudaError")))
        return "That comes from NVIDIA's samples. Add #include <helper_cuda.h>, of which the "
               "notebook has a small version.";
    if (is_undefined && (strstr(error, "'sdk") || strstr(error, "\"sdk")))
        return "That comes from NVIDIA's samples. The notebook's small helper_functions.h has only "
               "their timers and comparisons. For the rest, get them from "
               "github.com/NVIDIA/cuda-samples, and name their folder Common with -I.";
    if (!strstr(error, ".h: No such file"))
        return NULL;
    if (strstr(error, "cutil.h: No") || strstr(error, "cutil_inline.h: No"))
        return "CUDA 5 dropped that header. Include <helper_cuda.h>, and write checkCudaErrors for "
               "cutilSafeCall and CUDA_SAFE_CALL.";
    if (strstr(error, "/helper_cuda.h: No") || strstr(error, "/helper_functions.h: No") ||
        strstr(error, "/helper_string.h: No") || strstr(error, "/helper_timer.h: No"))
        return "That header belongs to NVIDIA's samples. Include it without its folder, and the "
               "notebook supplies a small version of its own.";
    if (strstr(error, "helper_math.h: No") || strstr(error, "helper_image.h: No") ||
        strstr(error, "helper_gl.h: No") || strstr(error, "helper_cuda_drvapi.h: No"))
        return "That header belongs to NVIDIA's samples, not to the toolkit. Get them from "
               "github.com/NVIDIA/cuda-samples, and name their folder Common with -I.";
    return NULL;
}

void porting_advice_add(const char *messages, struct buf *out)
{
    struct strv lines = STRV_INIT, casts = STRV_INIT;

    strv_split(&lines, messages, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *error = lines.items[i], *next = i + 1 < lines.count ? lines.items[i + 1] : "";

        if (error[0] == ' ' || (!strstr(error, "error") && !strstr(error, "fatal")))
            continue;
        collect_cast(error, next[0] == ' ' ? next : "", &casts);

        const char *advice = advice_on_waiting(error);
        advice = advice ? advice : advice_on_samples(error);
        if (advice && !strstr(buf_text(out), advice))
            buf_addf(out, "%s\n", advice);
    }
    if (casts.count) {
        buf_adds(out, "CUDA is C++, which unlike C does not turn a void * into another pointer by "
                      "itself. Add a cast: ");
        strv_join(&casts, "; ", out);
        buf_addc(out, '\n');
    }
    strv_release(&casts);
    strv_release(&lines);
}
