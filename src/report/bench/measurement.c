/* What the bench and the sweep have in common. */
#include "report/bench/measurement.h"

#include "base/text.h"
#include "report/bench/limits.h"
#include "report/layout/quantity.h"

#include <math.h>

enum { SHARE_PIXELS = 60, MOST_NAMED = 4 };

bool measurement_has_clock(const struct measurement *measurement, const char *clock)
{
    return text_equal(json_get_text(measurement->event, "clock", ""), clock);
}

static bool has(const struct measurement *measurement, const char *key)
{
    return json_get_bool(measurement->event, key, false);
}

static void offer_limit(struct measurement *measurement, const char *name, double rate,
                        double limit)
{
    if (limit > 0 && rate / limit > measurement->share) {
        measurement->share = rate / limit;
        measurement->limit = name;
    }
}

struct measurement measurement_of(const json_t *event)
{
    struct measurement made = {event, json_object_get(event, "gpu"),
                               json_get_text(event, "name", ""),
                               .seconds = (double)json_get_integer(event, "median", 0) / 1e12,
                               .spread = (double)json_get_integer(event, "spread", 0) / 1e12};
    struct limits limits = limits_of(measurement_has_clock(&made, "host") ? NULL : made.gpu);
    bool is_fp64 = has(&made, "fp64");

    if (made.seconds <= 0)
        return (struct measurement){event, .name = made.name};
    made.flops_a_second = fmax(0, (double)json_get_integer(event, "flops", 0)) / made.seconds;
    made.bytes_a_second = fmax(0, (double)json_get_integer(event, "bytes", 0)) / made.seconds;
    offer_limit(&made, "memory", made.bytes_a_second, limits.bytes);
    offer_limit(&made, is_fp64 ? "FP64" : "FP32", made.flops_a_second,
                is_fp64 ? limits.fp64 : limits.fp32);
    return made;
}

bool measurement_ties_with(const struct measurement *one, const struct measurement *other)
{
    const double least_change = 0.02;

    return one->seconds > 0 && other->seconds > 0 &&
           fabs(one->seconds - other->seconds) <=
               fmax(least_change * fmin(one->seconds, other->seconds),
                    (one->spread + other->spread) / 2);
}

void measurement_add_time_columns(struct table *table)
{
    table_column(table, TABLE_NUMBER, "Median");
    table_column(table, TABLE_NUMBER, "Spread");
}

void measurement_add_time(const struct measurement *measurement, struct table *table)
{
    double seconds = measurement->seconds;

    table_cell(table, "%s", seconds > 0 ? quantity_time(1e9 * seconds).text : "");
    if (seconds > 0 && json_get_integer(measurement->event, "samples", 0) > 1)
        table_cell(table, "%.1f%%", 100 * measurement->spread / seconds);
    else
        table_blank(table);
}

void measurement_add_rate_columns(struct table *table)
{
    table_column(table, TABLE_NUMBER, "GB/s");
    table_column(table, TABLE_NUMBER, "GFLOP/s");
    table_column(table, TABLE_WORDS, "Share of the limit");
}

static void add_figure(double value, const char *unit, struct table *table)
{
    if (value >= 99.95)
        table_cell(table, "%s%s", quantity_count(llround(fmin(value, 1e18))).text, unit);
    else if (value > 0)
        table_cell(table, "%#.3g%s", value, unit);
    else
        table_blank(table);
}

void measurement_add_rates(const struct measurement *measurement, struct table *table)
{
    double percent = 100 * measurement->share;

    add_figure(measurement->bytes_a_second / 1e9, "", table);
    add_figure(measurement->flops_a_second / 1e9, "", table);
    if (!measurement->limit) {
        table_blank(table);
        return;
    }
    table_cell(table, "%.*f%% of %s", percent < 9.95, percent, measurement->limit);
    table_mark(table, view_colour(0), fmax(1, SHARE_PIXELS * fmin(measurement->share, 1)));
}

void measurement_add_ratio(double ratio, struct table *table)
{
    add_figure(isfinite(ratio) ? ratio : 0, "x", table);
}

struct time_axis measurement_axis(double longest)
{
    if (longest >= 1)
        return (struct time_axis){1, "time (s)"};
    return longest >= 1e-3 ? (struct time_axis){1e3, "time (ms)"}
                           : (struct time_axis){1e6, "time (µs)"};
}

static bool is_off_gpu(const struct measurement *measurement)
{
    return !measurement->gpu && json_object_get(measurement->event, "clock");
}

static bool is_unflushed(const struct measurement *measurement)
{
    return measurement->gpu && !has(measurement, "flushed");
}

static bool is_ungated(const struct measurement *measurement)
{
    return measurement_has_clock(measurement, "ungated");
}

static bool is_beside_gpu(const struct measurement *measurement)
{
    return measurement->gpu && measurement_has_clock(measurement, "host");
}

static bool is_unsteady(const struct measurement *measurement)
{
    return has(measurement, "unsteady");
}

static bool is_miscounted(const struct measurement *measurement)
{
    return has(measurement, "miscounted");
}

static bool is_past_limit(const struct measurement *measurement)
{
    return measurement->share > 1;
}

static const struct {
    bool (*applies)(const struct measurement *measurement);
    const char *text;
} remarks[] = {
    {is_off_gpu, "timed by the host's clock with no GPU in use, so the times say nothing about "
                 "one, and there is no share of a limit."},
    {is_unflushed, "L2 was not flushed, so the data may have been in the cache."},
    {is_ungated, "the work waits for the device or launches very much, so the host's time "
                 "between its launches counts too."},
    {is_beside_gpu, "the work was not in the timed stream, so the host's clock timed it, and there "
                    "is no share of a limit. For work in another stream, give that stream."},
    {is_unsteady, "the median had not settled when the time for samples was up."},
    {is_miscounted, "its flops or bytes are negative. If an int has overflowed, start the product "
                    "with 2.0 or 1.0."},
    {is_past_limit, "above the limit. Tensor cores and cached data can do that, and so can a "
                    "count of flops or bytes that is too high."},
};

static void add_remark(const struct measurement *all, size_t count, size_t remark,
                       struct view *view)
{
    struct strv names = STRV_INIT;
    struct buf who = BUF_INIT;
    size_t applying = 0;

    for (size_t i = 0; i < count; i++)
        if (remarks[remark].applies(&all[i]) && applying++ < MOST_NAMED)
            strv_push_unique(&names, all[i].name);
    strv_join(&names, ", ", &who);
    if (applying)
        view_remark(view, "%s%s: %s", applying == count && count > 1 ? "All rows" : buf_text(&who),
                    applying > MOST_NAMED && applying < count ? " and more" : "",
                    remarks[remark].text);
    buf_release(&who);
    strv_release(&names);
}

void measurements_explain(const struct measurement *all, size_t count, struct view *view)
{
    const json_t *limited = NULL;
    bool any_on_gpu = false, any_flushed = false, any_fp64 = false;

    for (size_t i = 0; i < count; i++) {
        any_on_gpu |= all[i].gpu != NULL;
        any_flushed |= has(&all[i], "flushed");
        any_fp64 |= has(&all[i], "fp64");
        limited = all[i].limit ? all[i].gpu : limited;
    }
    if (any_on_gpu)
        view_remark(view,
                    "Time on the device%s. The spread is the width of the middle half of "
                    "the samples.",
                    any_flushed ? ", with L2 flushed before each sample" : "");
    for (size_t remark = 0; remark < COUNT_OF(remarks); remark++)
        add_remark(all, count, remark, view);
    if (limited)
        limits_explain(limited, any_fp64, view);
}
