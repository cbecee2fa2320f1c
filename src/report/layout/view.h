/*
 * Something to show, written twice as it grows: as HTML, and as its twin in plain text. For paper,
 * LaTeX follows the twin, with headings, remarks and tables of its own.
 */
#ifndef REPORT_LAYOUT_VIEW_H
#define REPORT_LAYOUT_VIEW_H

#include "base/buf.h"
#include "base/json.h"

/* The colour of a figure's labels and lines. */
#define VIEW_INK "currentColor"
/* For a swatch or a bar that is nothing special. It shows on both light and dark pages. */
#define VIEW_GREY "#7b8088"
#define VIEW_GOOD "#3aa66b"
#define VIEW_BAD "#d9534f"

/* A zeroed view is empty. */
struct view {
    struct buf text, html;
    struct buf svg; /* of the last figure */
    struct buf latex;
    size_t typeset;     /* how much of the text the LaTeX stands for */
    struct buf caption; /* LaTeX of the headings and remarks alone */
};

void view_heading(struct view *view, const char *format, ...) PRINTF_LIKE(2);
/* A paragraph in small print. */
void view_remark(struct view *view, const char *format, ...) PRINTF_LIKE(2);

/* A bar that is filled to `done` of `total`. */
void view_progress(struct view *view, double done, double total, const char *label);

/* Adds the SVG `elements` to the HTML as an image, which even an untrusted notebook shows. */
void view_figure(struct view *view, int width, int height, const char *elements,
                 const char *description);

/* Adds something that has a form of its own in LaTeX. The HTML is left to the caller. */
void view_add_twins(struct view *view, const char *text, const char *latex);

/*
 * Converters take one format of a display, so on paper a picture comes without its words. This is
 * a display to put before it, which holds those and is empty on a screen; or NULL if it has none.
 */
json_t *view_caption(const struct view *view);

/* Returns an object from MIME type to content, and releases the view. */
json_t *view_finish(struct view *view);
void view_release(struct view *view);

/* Appends text that is safe in HTML and SVG, attributes included. */
void view_escape(struct buf *out, const char *text);
void view_base64(struct buf *out, const void *bytes, size_t length);
/* Appends an SVG label. `anchor` is "start", "middle" or "end". */
void view_label(struct buf *svg, double x, double y, const char *anchor, const char *text);

/* The colour of series number `index`; they repeat. */
const char *view_colour(size_t index);

#endif
