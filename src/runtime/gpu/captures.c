/* Knows where captures began. Which streams have joined one, only the driver knows. */
#include "gpu/captures.h"

#include "gpu/cuda.h"

#include <stdlib.h>

static struct origin {
    void *stream;
    struct origin *next;
} * origins;

void jc_captures_add(void *stream)
{
    struct origin *origin = malloc(sizeof *origin);

    if (origin) {
        *origin = (struct origin){stream, origins};
        origins = origin;
    }
}

void jc_captures_remove(void *stream)
{
    struct origin **link = &origins;

    while (*link && (*link)->stream != stream)
        link = &(*link)->next;

    struct origin *found = *link;
    if (found)
        *link = found->next;
    free(found);
}

void jc_captures_reset(void)
{
    while (origins)
        jc_captures_remove(origins->stream);
}

bool jc_captures_any(void)
{
    return origins != NULL;
}

bool jc_captures_include(void *stream)
{
    static int (*is_capturing)(void *stream, int *status);
    int status = 0;

    if (origins && !is_capturing)
        is_capturing = cuda_driver_function("cuStreamIsCapturing");
    return origins && (!is_capturing || is_capturing(stream, &status) != 0 || status != 0);
}

void jc_captures_abandon(void)
{
    int (*end)(void *stream, void **graph) =
        origins ? cuda_driver_function("cuStreamEndCapture") : NULL;
    void *graph;

    for (const struct origin *origin = origins; end && origin; origin = origin->next)
        end(origin->stream, &graph);
    jc_captures_reset();
}
