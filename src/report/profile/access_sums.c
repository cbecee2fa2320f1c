/* Sums the sampled memory accesses, and judges them. */
#include "report/profile/access_sums.h"

#include "base/alloc.h"
#include "base/text.h"
#include "events/event.h"
#include "events/place.h"

#include <stdlib.h>
#include <string.h>

/* A request that straddles one more sector than it must is not worth a warning. */
static const double WASTEFUL = 1.5;

bool access_sum_is_shared(const struct access_sum *sum)
{
    return text_equal(sum->space, "shared");
}

bool access_sum_is_wasteful(const struct access_sum *sum)
{
    return sum->cost >= WASTEFUL * sum->least;
}

static struct access_sum sum_of(const json_t *event)
{
    return (struct access_sum){
        .place = place_of(event),
        .kernel = json_get_text(event, "kernel", ""),
        .space = json_get_text(event, "space", ""),
        .action = json_get_text(event, "action", ""),
        .array = json_get_text(event, "array", ""),
        .requests = (double)json_get_integer(event, "requests", 0),
        .cost = (double)json_get_integer(event, "cost", 0),
        .least = (double)json_get_integer(event, "least", 0),
    };
}

/* Good and bad accesses stay apart, as those of `a[i] + a[32 * i]`: their mean would fit neither.
 */
static bool belong_together(const struct access_sum *left, const struct access_sum *right)
{
    return place_equal(left->place, right->place) && text_equal(left->space, right->space) &&
           text_equal(left->action, right->action) && text_equal(left->array, right->array) &&
           access_sum_is_wasteful(left) == access_sum_is_wasteful(right);
}

static void add(struct access_sums *sums, struct access_sum more)
{
    more.kernel_order = sums->count;
    for (size_t i = 0; i < sums->count; i++) {
        struct access_sum *sum = &sums->items[i];

        if (!text_equal(sum->kernel, more.kernel))
            continue;
        more.kernel_order = sum->kernel_order;
        if (belong_together(sum, &more)) {
            sum->requests += more.requests;
            sum->cost += more.cost;
            sum->least += more.least;
            return;
        }
    }
    *APPEND(sums->items, sums->count) = more;
}

static int in_source_order(const void *one, const void *other)
{
    const struct access_sum *left = one, *right = other;
    long long left_line = json_get_integer(left->place, "line", 0);
    long long right_line = json_get_integer(right->place, "line", 0);
    int by_action = strcmp(left->action, right->action);

    if (left->kernel_order != right->kernel_order)
        return left->kernel_order < right->kernel_order ? -1 : 1;
    if (left_line != right_line)
        return left_line < right_line ? -1 : 1;
    return by_action ? by_action : strcmp(left->array, right->array);
}

struct access_sums access_sums_read(const json_t *events)
{
    struct access_sums sums = {0};

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);

        if (event_is(event, JC_EVENT_PROFILE_ACCESS) && place_of(event) &&
            json_get_integer(event, "least", 0) > 0)
            add(&sums, sum_of(event));
    }
    if (sums.items)
        qsort(sums.items, sums.count, sizeof *sums.items, in_source_order);
    return sums;
}
