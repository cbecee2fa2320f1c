/* Sums samples by kernel and by line, and puts CUPTI's reasons into words. */
#include "report/profile/stalls.h"

#include "base/text.h"
#include "events/event.h"
#include "events/place.h"
#include "report/layout/kernel_name.h"
#include "report/layout/quantity.h"
#include "report/profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KERNELS_SHOWN = 8, BAR_PIXELS = 80, FEW_SAMPLES = 500 };
/* The items of a stall in an event. */
enum { OFFSET, REASON, SAMPLES };

/* Shares of a kernel's samples. */
static const double WORTH_A_SHARE = 0.0005, WORTH_A_REASON = 0.01, WORTH_A_CURE = 0.2;

static const struct {
    const char *names, *words, *cure;
} reasons[] = {
    {"", "something else", NULL},
    {"selected", "running", NULL},
    {"not_selected", "ready, while other warps run", NULL},
    {"long_scoreboard", "waiting for global memory",
     "Have neighbouring threads read neighbouring addresses, reuse data through shared memory or "
     "registers, or ask for it earlier."},
    {"lg_throttle", "the queue to global memory is full",
     "Make fewer and wider accesses: coalesce them, use float4, or keep values in registers."},
    {"short_scoreboard", "waiting for shared memory or a special function",
     "Look for bank conflicts, and keep values that are used again in registers."},
    {"mio_throttle", "the queue to shared memory is full",
     "Do more arithmetic for each value read from shared memory, and look for bank conflicts."},
    {"barrier", "waiting at a barrier for other warps",
     "Give the warps equal work, or do more between two barriers."},
    {"math_pipe_throttle", "the arithmetic unit is busy",
     "Do less arithmetic, or cheaper: look for doubles and divisions."},
    {"wait", "waiting for the instruction before",
     "Give each thread independent work, or let more warps run at once."},
    {"dispatch_stall", "waiting for registers to be read", NULL},
    {"branch_resolving", "waiting for a branch to be decided", "Unroll short loops."},
    {"no_instructions", "waiting for code to be fetched", NULL},
    {"imc_miss", "waiting for constants or arguments", NULL},
    {"tex_throttle", "the queue to textures or doubles is full", NULL},
    {"membar", "waiting at a memory fence", NULL},
    {"drain", "waiting for its writes before it ends", NULL},
    {"sleeping", "asleep", NULL},
    {"gmma warpgroup_arrive", "waiting for the tensor cores", NULL},
};

struct tally {
    double samples, by_reason[COUNT_OF(reasons)];
};

struct line {
    json_t *frame;
    struct tally tally;
};

struct kernel {
    const json_t *event; /* its first */
    struct tally tally;
    struct line *lines;
    size_t line_count;
    /* For each instruction, in the order of their offsets. */
    struct instruction {
        long long offset;
        size_t line;
    } * instructions;
    size_t instruction_count;
};

struct kernels {
    struct kernel *items;
    size_t count;
};

long long stalls_count(const json_t *events)
{
    double count = 0;

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *stalls = json_object_get(json_array_get(events, i), "stalls");

        for (size_t j = 0; j < json_array_size(stalls); j++)
            count += (double)profile_item(json_array_get(stalls, j), SAMPLES);
    }
    return (long long)fmin(count, 1e18);
}

static size_t line_number(const struct kernel *kernel, const json_t *frame)
{
    size_t line = 0;

    while (line < kernel->line_count && !place_equal(kernel->lines[line].frame, frame))
        line++;
    return line;
}

static void read_listing(struct kernel *kernel, const json_t *listing)
{
    size_t line = 0;

    for (size_t i = 0; i < json_array_size(listing); i++) {
        json_t *item = json_array_get(listing, i);
        const char *text = json_string_value(item);
        const char *offset = text ? text_after(text + strspn(text, " "), "/*") : NULL;

        if (!text && (line = line_number(kernel, item)) == kernel->line_count)
            APPEND(kernel->lines, kernel->line_count)->frame = item;
        if (offset && kernel->line_count)
            *APPEND(kernel->instructions, kernel->instruction_count) =
                (struct instruction){strtoll(offset, NULL, 16), line};
    }
}

static struct kernel *kernel_of(struct kernels *kernels, const json_t *event,
                                const json_t *listings)
{
    const json_t *functions = json_object_get(listings, json_get_text(event, "cubin", ""));

    for (size_t i = 0; i < kernels->count; i++)
        if (event_agrees_on(kernels->items[i].event, event, "kernel") &&
            event_agrees_on(kernels->items[i].event, event, "cubin"))
            return &kernels->items[i];

    struct kernel *kernel = APPEND(kernels->items, kernels->count);
    kernel->event = event;
    for (size_t i = 0; i < json_array_size(functions) && !kernel->line_count; i++)
        if (json_equal(json_object_get(json_array_get(functions, i), "symbol"),
                       json_object_get(event, "kernel")))
            read_listing(kernel, json_object_get(json_array_get(functions, i), "lines"));
    return kernel;
}

static int by_offset(const void *one, const void *other)
{
    const struct instruction *left = one, *right = other;

    return (left->offset > right->offset) - (left->offset < right->offset);
}

static void count_in(struct tally *tally, const json_t *stall)
{
    const char *name = json_string_value(json_array_get(stall, REASON));
    size_t reason = COUNT_OF(reasons) - 1;

    while (reason && !(name && text_is_among(name, reasons[reason].names)))
        reason--;
    tally->samples += (double)profile_item(stall, SAMPLES);
    tally->by_reason[reason] += (double)profile_item(stall, SAMPLES);
}

static void add_stalls(struct kernel *kernel, const json_t *stalls)
{
    for (size_t i = 0; i < json_array_size(stalls); i++) {
        const json_t *stall = json_array_get(stalls, i);
        const struct instruction wanted = {.offset = profile_item(stall, OFFSET)};
        const struct instruction *found =
            kernel->instructions ? bsearch(&wanted, kernel->instructions, kernel->instruction_count,
                                           sizeof wanted, by_offset)
                                 : NULL;

        count_in(&kernel->tally, stall);
        if (found)
            count_in(&kernel->lines[found->line].tally, stall);
    }
}

static size_t main_reason(const struct tally *tally)
{
    size_t most = 0;

    for (size_t i = 1; i < COUNT_OF(reasons); i++)
        most = tally->by_reason[i] > tally->by_reason[most] ? i : most;
    return most;
}

static void add_share(const struct tally *tally, double whole, struct table *table)
{
    double share = tally->samples / whole;

    if (share >= WORTH_A_SHARE) {
        table_cell(table, "%.1f%%", 100 * share);
        table_mark(table, share >= WORTH_A_CURE ? VIEW_BAD : view_colour(0), BAR_PIXELS * share);
    } else {
        table_blank(table);
    }
}

static void add_reason(const struct tally *tally, double whole, struct table *table)
{
    size_t reason = main_reason(tally);

    if (tally->samples >= WORTH_A_REASON * whole && tally->samples > 0)
        table_cell(table, "%s (%.0f%%)", reasons[reason].words,
                   100 * tally->by_reason[reason] / tally->samples);
    else
        table_blank(table);
}

static void add_lines(const struct kernel *kernel, const struct excerpt_reader *reader,
                      struct view *view)
{
    json_t *frames = json_array();
    struct table table = {0};

    for (size_t i = 0; i < kernel->line_count; i++)
        json_array_append(frames, kernel->lines[i].frame);

    struct excerpt excerpt = excerpt_around(frames, reader);
    table_column(&table, TABLE_WORDS, "Line");
    table_column(&table, TABLE_NUMBER, "Samples");
    table_column(&table, TABLE_SOURCE, "Source");
    table_column(&table, TABLE_PROSE, "Mostly");
    for (const struct excerpt_line *line = excerpt.lines;
         line && line < excerpt.lines + excerpt.count; line++) {
        const struct tally tally =
            line->frame ? kernel->lines[line_number(kernel, line->frame)].tally : (struct tally){0};

        table_cell(&table, "%s", line->place);
        add_share(&tally, kernel->tally.samples, &table);
        table_cell(&table, "%s", line->text);
        add_reason(&tally, kernel->tally.samples, &table);
    }
    table_finish(&table, view);
    excerpt_release(&excerpt);
    json_decref(frames);
}

static void add_cures(const struct tally *tally, struct view *view)
{
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].cure && tally->by_reason[i] >= WORTH_A_CURE * tally->samples)
            view_remark(view, "In %.0f%% of the samples: %s. %s",
                        100 * tally->by_reason[i] / tally->samples, reasons[i].words,
                        reasons[i].cure);
    if (tally->samples < FEW_SAMPLES)
        view_remark(view, "With so few samples the shares are rough. Give the kernel more data, or "
                          "launch it in a loop.");
}

static char *name_of(const struct kernel *kernel)
{
    return kernel_name_shorten(json_get_text(kernel->event, "name", ""));
}

static void add_kernel(const struct kernel *kernel, const char *gpu,
                       const struct excerpt_reader *reader, struct view *view)
{
    char *name = name_of(kernel);

    view_heading(view, "Lines of %s on %s: %s samples", name, gpu,
                 quantity_count((long long)fmin(kernel->tally.samples, 1e18)).text);
    add_lines(kernel, reader, view);
    add_cures(&kernel->tally, view);
    free(name);
}

static void add_others(const struct kernels *kernels, size_t first, double whole, struct view *view)
{
    struct table table = {0};

    view_heading(view, "Kernels whose lines are not shown");
    table_column(&table, TABLE_CODE, "Kernel");
    table_column(&table, TABLE_NUMBER, "Of all samples");
    table_column(&table, TABLE_PROSE, "Mostly");
    for (size_t i = first; i < kernels->count && i < first + KERNELS_SHOWN; i++) {
        char *name = name_of(&kernels->items[i]);

        table_cell(&table, "%s", name);
        add_share(&kernels->items[i].tally, whole, &table);
        add_reason(&kernels->items[i].tally, whole, &table);
        free(name);
    }
    table_finish(&table, view);
}

static bool has_lines(const struct kernel *kernel)
{
    return kernel->line_count && kernel->tally.samples > 0;
}

static int in_order_shown(const void *one, const void *other)
{
    const struct kernel *left = one, *right = other;

    if (has_lines(left) != has_lines(right))
        return has_lines(right) - has_lines(left);
    return (left->tally.samples < right->tally.samples) -
           (left->tally.samples > right->tally.samples);
}

void stalls_report(const json_t *events, const json_t *listings, const char *gpu,
                   const struct excerpt_reader *reader, struct view *view)
{
    struct kernels kernels = {0};
    size_t shown = 0;

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);

        if (event_is(event, JC_EVENT_PROFILE_STALLS))
            add_stalls(kernel_of(&kernels, event, listings), json_object_get(event, "stalls"));
    }
    if (!kernels.items)
        return;
    qsort(kernels.items, kernels.count, sizeof *kernels.items, in_order_shown);
    for (; shown < kernels.count && shown < KERNELS_SHOWN && has_lines(&kernels.items[shown]);
         shown++)
        add_kernel(&kernels.items[shown], gpu, reader, view);
    if (shown < kernels.count)
        add_others(&kernels, shown, (double)stalls_count(events), view);
    view_remark(view, "A sample is one warp at one moment. A wait counts for the line that needs "
                      "the result, which may come after the line that asked for it.");
    for (size_t i = 0; i < kernels.count; i++) {
        free(kernels.items[i].lines);
        free(kernels.items[i].instructions);
    }
    free(kernels.items);
}
