/* Merges statements into lines. */
#include "report/profile/line_counts.h"

#include "base/alloc.h"
#include "base/text.h"
#include "events/event.h"
#include "report/profile/profile.h"

#include <stdlib.h>
#include <string.h>

/* The items of a statement in an event. */
enum { LINE, RUNS, WARPS, LANES };

struct line_count *line_counts_find(const struct kernel_counts *kernel, const json_t *frame)
{
    for (size_t i = kernel->line_count; i-- > 0;)
        if (place_equal(kernel->lines[i].frame, frame))
            return &kernel->lines[i];
    return NULL;
}

static struct kernel_counts *kernel_named(struct line_counts *counts, const char *name)
{
    for (size_t i = 0; i < counts->kernel_count; i++)
        if (text_equal(counts->kernels[i].name, name))
            return &counts->kernels[i];

    struct kernel_counts *kernel = APPEND(counts->kernels, counts->kernel_count);
    *kernel = (struct kernel_counts){.name = name};
    return kernel;
}

static void add_statement(struct kernel_counts *kernel, json_t *frame, const json_t *statement)
{
    long long runs = profile_item(statement, RUNS), warps = profile_item(statement, WARPS);
    double lanes = warps ? (double)profile_item(statement, LANES) / (double)warps : 0;

    json_object_set_new(frame, "line", json_integer(profile_item(statement, LINE)));

    struct line_count *line = line_counts_find(kernel, frame);
    if (!line) {
        line = APPEND(kernel->lines, kernel->line_count);
        *line = (struct line_count){.frame = json_copy(frame)};
    }
    if (runs > line->runs) {
        kernel->runs += (double)(runs - line->runs);
        line->runs = runs;
    }
    if (lanes > 0 && (line->lanes == 0 || lanes < line->lanes))
        line->lanes = lanes;
}

static int by_most_runs(const void *one, const void *other)
{
    const struct kernel_counts *left = one, *right = other;

    if (left->runs != right->runs)
        return left->runs > right->runs ? -1 : 1;
    return strcmp(left->name, right->name);
}

struct line_counts line_counts_read(const json_t *events, place_annotator *annotate, void *context)
{
    struct line_counts counts = {0};

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const json_t *statements = json_object_get(event, "statements");

        if (!event_is(event, JC_EVENT_PROFILE_STATEMENTS))
            continue;
        counts.is_partial |= json_get_bool(event, "partial", false);
        counts.is_unchecked |= !json_get_bool(event, "checked", true);

        json_t *frame =
            json_pack("{sosi}", "file", json_text(json_get_text(event, "file", "")), "line", 1);
        annotate(context, frame);
        json_object_del(frame, "source");
        for (size_t k = 0; json_get_bool(frame, "own", false) && k < json_array_size(statements);
             k++)
            add_statement(kernel_named(&counts, json_get_text(event, "kernel", "")), frame,
                          json_array_get(statements, k));
        json_decref(frame);
    }
    if (counts.kernels)
        qsort(counts.kernels, counts.kernel_count, sizeof *counts.kernels, by_most_runs);
    return counts;
}

void line_counts_release(struct line_counts *counts)
{
    for (size_t i = 0; i < counts->kernel_count; i++) {
        for (size_t k = 0; k < counts->kernels[i].line_count; k++)
            json_decref(counts->kernels[i].lines[k].frame);
        free(counts->kernels[i].lines);
    }
    free(counts->kernels);
    *counts = (struct line_counts){0};
}
