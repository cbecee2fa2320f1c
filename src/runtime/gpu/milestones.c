/* Marks in a stream that the GPU ticks off in host memory. */
#include "gpu/milestones.h"

#include "gpu/cuda.h"

#include <stdint.h>

enum { MILESTONE_LIMIT = 128, MAP_TO_DEVICE = 2 };

static _Alignas(4096) volatile uint32_t ticks[4096 / sizeof(uint32_t)];
static int used;

static struct {
    bool tried;
    void *context; /* NULL unless all is ready */
    uintptr_t ticks;
    int (*current_context)(void **context);
    int (*write_value)(void *stream, uintptr_t address, uint32_t value, unsigned flags);
} driver;

void jc_milestones_prepare(void)
{
    if (driver.tried)
        return;
    driver.tried = true;

    int (*pin)(void *, size_t, unsigned) = cuda_driver_function("cuMemHostRegister_v2");
    int (*locate)(uintptr_t *, void *, unsigned) =
        cuda_driver_function("cuMemHostGetDevicePointer_v2");

    driver.current_context = cuda_driver_function("cuCtxGetCurrent");
    driver.write_value = cuda_driver_function("cuStreamWriteValue32_v2");
    if (pin && locate && driver.current_context && driver.write_value &&
        pin((void *)ticks, sizeof ticks, MAP_TO_DEVICE) == 0 &&
        locate(&driver.ticks, (void *)ticks, 0) == 0)
        driver.current_context(&driver.context);
}

int jc_milestones_enqueue(void *stream)
{
    void *context = NULL;

    if (used == MILESTONE_LIMIT)
        return 0;
    jc_milestones_prepare();
    if (!driver.context || driver.current_context(&context) != 0 || context != driver.context)
        return 0;
    used++;
    return driver.write_value(stream, driver.ticks + used * sizeof *ticks, 1, 0) == 0 ? used : 0;
}

bool jc_milestones_passed(int milestone)
{
    return ticks[milestone];
}

void jc_milestones_reset(void)
{
    driver.tried = false;
    driver.context = NULL;
}
