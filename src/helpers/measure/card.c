/* Reads attributes. Leaves the arithmetic on them to report/bench. */
#include "helpers/measure/card.h"

#include <string.h>

enum attribute {
    CLOCK = 13,
    MULTIPROCESSORS = 16,
    MEMORY_CLOCK = 36,
    BUS_BITS = 37,
    CACHE_BYTES = 38,
    MAJOR = 75,
    MINOR = 76,
    FP32_PER_FP64 = 87,
};

void card_describe(const struct driver *driver, struct buf *json)
{
    char name[128] = "";
    int device = 0;

    driver->cuCtxGetDevice(&device);
    driver->cuDeviceGetName(name, sizeof name, device);
    buf_addf(json,
             "{\"name\":\"%.*s\",\"arch\":%d,\"multiprocessors\":%d,\"clock\":%d,"
             "\"memory_clock\":%d,\"bus_bits\":%d,\"fp32_per_fp64\":%d}",
             (int)strcspn(name, "\"\\"), name,
             10 * driver_attribute(driver, MAJOR) + driver_attribute(driver, MINOR),
             driver_attribute(driver, MULTIPROCESSORS), driver_attribute(driver, CLOCK),
             driver_attribute(driver, MEMORY_CLOCK), driver_attribute(driver, BUS_BITS),
             driver_attribute(driver, FP32_PER_FP64));
}

size_t card_cache_bytes(const struct driver *driver)
{
    return (size_t)driver_attribute(driver, CACHE_BYTES);
}
