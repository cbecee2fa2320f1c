/* Draws a profile's spans, one lane for each stream. */
#include "report/profile/timeline.h"

#include "report/layout/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT = 96, LENGTH = 640, RIGHT = 30, LANE = 22, BAR = 16, AXIS = 24, TEXT_LENGTH = 64 };

struct timeline {
    const struct profile *profile;
    long long *streams; /* in order of first use */
    size_t lane_count;
    long long start;
    double length;
};

static void find_extent(struct timeline *timeline)
{
    const struct profile *profile = timeline->profile;
    long long end = timeline->start = profile->spans[0].start;

    for (const struct profile_span *span = profile->spans;
         span < profile->spans + profile->span_count; span++) {
        size_t lane = 0;

        while (lane < timeline->lane_count && timeline->streams[lane] != span->stream)
            lane++;
        if (lane == timeline->lane_count)
            *APPEND(timeline->streams, timeline->lane_count) = span->stream;
        if (span->start < timeline->start)
            timeline->start = span->start;
        if (span->start + span->length > end)
            end = span->start + span->length;
    }
    timeline->length = fmax(1, (double)(end - timeline->start));
}

/* The driver's numbers for streams mean nothing to the program, so they are counted afresh. */
static char *lane_name(const struct timeline *timeline, size_t lane)
{
    size_t number = 0;

    if (timeline->streams[lane] <= 0)
        return xstrdup(timeline->streams[lane] ? "other streams" : "default stream");
    for (size_t i = 0; i <= lane; i++)
        number += timeline->streams[i] > 0;
    return xasprintf("stream %zu", number);
}

static void draw_axis(const struct timeline *timeline, struct buf *svg)
{
    double step = quantity_step(timeline->length, 8), bottom = (double)timeline->lane_count * LANE;

    for (int tick = 0; tick * step <= timeline->length; tick++) {
        double x = LEFT + LENGTH * tick * step / timeline->length;

        buf_addf(svg, "<path d=\"M%.1f 0V%.0f\" stroke=\"" VIEW_INK "\" opacity=\".3\"/>\n", x,
                 bottom + 3);
        view_label(svg, x, bottom + 16, "middle", tick ? quantity_time(tick * step).text : "0");
    }
}

static void draw_lane(const struct timeline *timeline, size_t lane, struct buf *svg,
                      struct buf *text)
{
    const struct profile *profile = timeline->profile;
    char *name = lane_name(timeline, lane), marks[TEXT_LENGTH + 1] = "";

    memset(marks, '.', TEXT_LENGTH);
    view_label(svg, LEFT - 8, (double)lane * LANE + 15, "end", name);
    for (const struct profile_span *span = profile->spans;
         span < profile->spans + profile->span_count; span++) {
        double from = (double)(span->start - timeline->start) / timeline->length;
        double width = (double)span->length / timeline->length;
        double busy = span->length > 0 ? (double)span->busy / (double)span->length : 1;

        if (span->stream != timeline->streams[lane])
            continue;
        buf_addf(svg,
                 "<rect x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\" fill=\"%s\" "
                 "opacity=\"%.2g\"/>\n",
                 LEFT + LENGTH * from, lane * LANE + 3, fmax(1, LENGTH * width), BAR,
                 profile_colour(span->row), fmin(1, fmax(0.3, busy)));
        for (int i = (int)(from * TEXT_LENGTH);
             i < TEXT_LENGTH && i <= (from + width) * TEXT_LENGTH; i++)
            marks[i] = profile->rows[span->row].is_kernel ? '#' : '=';
    }
    buf_addf(text, "%14s |%s|\n", name, marks);
    free(name);
}

void timeline_report(const struct profile *profile, struct view *view)
{
    struct timeline timeline = {.profile = profile};
    struct buf svg = BUF_INIT;

    if (!profile->span_count)
        return;
    find_extent(&timeline);
    view_heading(view, "Timeline: %s from the first activity to the last",
                 quantity_time(timeline.length).text);
    draw_axis(&timeline, &svg);
    for (size_t lane = 0; lane < timeline.lane_count; lane++)
        draw_lane(&timeline, lane, &svg, &view->text);
    buf_addf(&view->text, "%14s  # kernel, = copy\n", "");
    view_figure(view, LEFT + LENGTH + RIGHT, (int)timeline.lane_count * LANE + AXIS, buf_text(&svg),
                "When each stream was busy, in the colours of the table");
    buf_release(&svg);
    free(timeline.streams);
}
