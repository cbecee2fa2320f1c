/* Lays counted lines out, a table for each kernel. */
#include "report/profile/counted_lines.h"

#include "base/text.h"
#include "report/layout/kernel_name.h"
#include "report/layout/quantity.h"
#include "report/profile/access_sums.h"

#include <stdlib.h>

enum { KERNELS_SHOWN = 8, LINES_SHOWN = 120, ACCESSES_SHOWN = 6 };
enum { LONGEST_BAR = 60, FEW_LANES = 16 };

struct listing {
    const struct kernel_counts *kernel;
    const struct access_sums *accesses; /* of all kernels */
    long long most_runs;
};

static void add_access(struct buf *out, const struct access_sum *sum)
{
    bool is_wasteful = access_sum_is_wasteful(sum);
    double sectors = sum->cost / sum->requests;

    buf_addf(out, "%s%s %s%s: ", out->length ? "; " : "", sum->action,
             *sum->array ? sum->array : sum->space, *sum->array ? "" : " memory");
    if (!access_sum_is_shared(sum)) {
        buf_addf(out, "%.3g sector%s", sectors, sectors == 1 ? "" : "s");
        if (is_wasteful)
            buf_addf(out, ", at best %.3g (uncoalesced)", sum->least / sum->requests);
    } else if (sum->cost > sum->least) {
        buf_addf(out, "%.3g-way bank conflict", sum->cost / sum->least);
    } else {
        buf_adds(out, "no conflict");
    }
}

/* Returns how many of the line's accesses are of that kind; `room` limits those that are worded. */
static size_t add_accesses(struct buf *out, const struct listing *listing, const json_t *frame,
                           bool wasteful, size_t room)
{
    size_t found = 0;

    for (size_t i = 0; i < listing->accesses->count; i++) {
        const struct access_sum *sum = &listing->accesses->items[i];

        if (access_sum_is_wasteful(sum) == wasteful && place_equal(sum->place, frame) &&
            text_equal(sum->kernel, listing->kernel->name) && found++ < room)
            add_access(out, sum);
    }
    return found;
}

static void add_memory_cell(struct table *table, const struct listing *listing, const json_t *frame)
{
    struct buf words = BUF_INIT;
    size_t bad = add_accesses(&words, listing, frame, true, ACCESSES_SHOWN);
    size_t good = add_accesses(&words, listing, frame, false,
                               bad < ACCESSES_SHOWN ? ACCESSES_SHOWN - bad : 0);

    if (bad + good > ACCESSES_SHOWN)
        buf_addf(&words, "; %zu more", bad + good - ACCESSES_SHOWN);
    table_cell(table, "%s", buf_text(&words));
    if (bad)
        table_swatch(table, VIEW_BAD);
    buf_release(&words);
}

static void add_row(struct table *table, const struct listing *listing,
                    const struct excerpt_line *line)
{
    const struct line_count *count =
        line->frame ? line_counts_find(listing->kernel, line->frame) : NULL;

    table_cell(table, "%s", line->place);
    if (count && count->runs) {
        table_cell(table, "%s", quantity_count(count->runs).text);
        table_mark(table, view_colour(0),
                   1 + (LONGEST_BAR - 1) * (double)count->runs / (double)listing->most_runs);
    } else {
        table_blank(table);
    }
    if (!count || count->lanes == 0) {
        table_blank(table);
    } else if (count->lanes <= FEW_LANES) {
        table_cell(table, "only %.3g", count->lanes);
        table_swatch(table, VIEW_BAD);
    } else {
        table_cell(table, "%.3g", count->lanes);
    }
    table_cell(table, "%s", line->text);
    add_memory_cell(table, listing, line->frame);
}

static bool is_among_most_run(const struct kernel_counts *kernel, size_t index)
{
    long long runs = kernel->lines[index].runs;
    size_t ahead = 0;

    for (size_t i = 0; i < kernel->line_count && ahead < LINES_SHOWN; i++)
        ahead += kernel->lines[i].runs > runs || (kernel->lines[i].runs == runs && i < index);
    return ahead < LINES_SHOWN;
}

/* An access may lie on a later line of its statement. */
static json_t *frames_to_show(const struct listing *listing)
{
    const struct kernel_counts *kernel = listing->kernel;
    json_t *frames = json_array();

    for (size_t i = 0; i < kernel->line_count; i++)
        if (is_among_most_run(kernel, i))
            json_array_append(frames, kernel->lines[i].frame);
    for (size_t i = 0; i < listing->accesses->count; i++) {
        const struct access_sum *sum = &listing->accesses->items[i];

        if (text_equal(sum->kernel, kernel->name) &&
            (kernel->line_count <= LINES_SHOWN || access_sum_is_wasteful(sum)))
            json_array_append_new(frames, json_deep_copy(sum->place));
    }
    return frames;
}

static void add_kernel(const struct kernel_counts *kernel, const struct access_sums *accesses,
                       const struct excerpt_reader *reader, struct view *view)
{
    struct listing listing = {kernel, accesses, 1};
    json_t *frames = frames_to_show(&listing);
    struct excerpt excerpt = excerpt_around(frames, reader);
    char *name = kernel_name_shorten(kernel->name);
    struct table table = {0};

    for (size_t i = 0; i < kernel->line_count; i++)
        if (kernel->lines[i].runs > listing.most_runs)
            listing.most_runs = kernel->lines[i].runs;
    view_heading(view, "Lines of %s on the CPU device", name);
    table_column(&table, TABLE_WORDS, "Line");
    table_column(&table, TABLE_NUMBER, "Runs");
    table_column(&table, TABLE_NUMBER, "Active lanes");
    table_column(&table, TABLE_SOURCE, "Source");
    table_column(&table, TABLE_PROSE, "Memory, per request");
    for (size_t i = 0; i < excerpt.count; i++)
        add_row(&table, &listing, &excerpt.lines[i]);
    table_finish(&table, view);
    if (kernel->line_count > LINES_SHOWN)
        view_remark(view, "Of its %zu lines that ran, the %d that ran most have counts here.",
                    kernel->line_count, LINES_SHOWN);
    free(name);
    excerpt_release(&excerpt);
    json_decref(frames);
}

static void add_remarks(const struct line_counts *counts, struct view *view)
{
    if (counts->kernel_count > KERNELS_SHOWN)
        view_remark(view, "Left out: %zu more kernel%s with fewer runs.",
                    counts->kernel_count - KERNELS_SHOWN,
                    text_plural((long long)counts->kernel_count - KERNELS_SHOWN));
    if (counts->is_partial)
        view_remark(view, "The program has too many statements, so some were not counted.");
    view_remark(view,
                "Runs are counted over all threads, and are not times. The rest are estimates for "
                "a GPU, from sampled blocks. Active lanes: how many of a warp's 32 threads run the "
                "line together. %s",
                counts->is_unchecked
                    ? "With --no-check there are no memory figures."
                    : "A request is one access by a warp. Global memory moves in sectors of 32 "
                      "bytes; an n-way conflict in shared memory takes n turns.");
}

void counted_lines_report(const struct line_counts *counts, const json_t *events,
                          const struct excerpt_reader *reader, struct view *view)
{
    struct access_sums accesses = access_sums_read(events);

    for (size_t i = 0; i < counts->kernel_count && i < KERNELS_SHOWN; i++)
        add_kernel(&counts->kernels[i], &accesses, reader, view);
    if (counts->kernel_count)
        add_remarks(counts, view);
    free(accesses.items);
}
