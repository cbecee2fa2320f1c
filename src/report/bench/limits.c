/* The arithmetic of a data sheet. */
#include "report/bench/limits.h"

#include "report/layout/quantity.h"

#include <math.h>

static double number(const json_t *gpu, const char *key)
{
    return fmax(0, (double)json_get_integer(gpu, key, 0));
}

/* The driver does not tell. NVIDIA's programming guide lists it as the throughput of FP32. */
static int fp32_lanes(const json_t *gpu)
{
    long long arch = json_get_integer(gpu, "arch", 0);

    return arch == 60 || (arch >= 70 && arch <= 80) ? 64 : 128;
}

struct limits limits_of(const json_t *gpu)
{
    double fp32 = number(gpu, "multiprocessors") * fp32_lanes(gpu) * 2 * number(gpu, "clock") * 1e3;
    double ratio = number(gpu, "fp32_per_fp64");

    return (struct limits){2 * number(gpu, "memory_clock") * 1e3 * number(gpu, "bus_bits") / 8,
                           fp32, ratio > 0 ? fp32 / ratio : 0};
}

static struct quantity billions(double value)
{
    return quantity_count(llround(fmin(value / 1e9, 1e18)));
}

void limits_explain(const json_t *gpu, bool with_fp64, struct view *view)
{
    struct limits limits = limits_of(gpu);
    struct buf fp64 = BUF_INIT;

    if (with_fp64)
        buf_addf(&fp64, " FP64 is 1/%.0f of that.", number(gpu, "fp32_per_fp64"));
    view_remark(view,
                "The limits follow from the driver's figures. Memory: 2 × %.0f MHz × %.0f bits = "
                "%s GB/s. FP32 without tensor cores: %.0f multiprocessors × %d lanes × 2 × %.0f "
                "MHz = %s GFLOP/s.%s",
                number(gpu, "memory_clock") / 1e3, number(gpu, "bus_bits"),
                billions(limits.bytes).text, number(gpu, "multiprocessors"), fp32_lanes(gpu),
                number(gpu, "clock") / 1e3, billions(limits.fp32).text, buf_text(&fp64));
    buf_release(&fp64);
}
