/* Marks in a stream that the GPU ticks off in host memory. */
#include "gpu/milestones.h"

#include "gpu/cuda.h"

#include <stdint.h>
#include <sys/mman.h>

enum { MILESTONE_LIMIT = 128, MAP_TO_DEVICE = 2, TICK_BYTES = 4096, MARGIN = 128 << 20 };

static volatile uint32_t *ticks;
static int used;
static _Atomic bool is_paused;

static struct {
    bool tried;
    void *context; /* NULL unless all is ready */
    uintptr_t ticks;
    int (*current_context)(void **context);
    int (*write_value)(void *stream, uintptr_t address, uint32_t value, unsigned flags);
} driver;

/*
 * Far from all else. To compute-sanitizer the page is an allocation, and the kernel would take a
 * host pointer near it for an overrun of it: see FAR_AWAY in report/failure/sanitizer_log.c.
 */
static bool map_ticks(void)
{
    char *region = mmap(NULL, 2 * (size_t)MARGIN, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (region != MAP_FAILED && mprotect(region + MARGIN, TICK_BYTES, PROT_READ | PROT_WRITE) == 0)
        ticks = (volatile uint32_t *)(region + MARGIN);
    return ticks != NULL;
}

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
    if (pin && locate && driver.current_context && driver.write_value && (ticks || map_ticks()) &&
        pin((void *)ticks, TICK_BYTES, MAP_TO_DEVICE) == 0 &&
        locate(&driver.ticks, (void *)ticks, 0) == 0)
        driver.current_context(&driver.context);
}

int jc_milestones_enqueue(void *stream)
{
    void *context = NULL;

    if (used == MILESTONE_LIMIT || is_paused)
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

void jc_milestones_pause(bool pauses)
{
    is_paused = pauses;
}

void jc_milestones_recycle(void)
{
    is_paused = false;
    for (; used; used--)
        ticks[used] = 0;
}

void jc_milestones_reset(void)
{
    driver.tried = false;
    driver.context = NULL;
}
