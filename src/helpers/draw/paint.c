/* Chooses the painter for a call, and paints those that are only text and tables. */
#include "helpers/draw/paint.h"

#include "base/text.h"
#include "helpers/draw/charts.h"
#include "helpers/draw/histogram.h"
#include "helpers/draw/image.h"
#include "report/layout/quantity.h"
#include "report/layout/table.h"
#include "runtime/common/event_kinds.h"

#include <stdlib.h>

enum { MATRIX_ROWS = 32, MATRIX_COLUMNS = 16, TABLE_ROWS = 200, TABLE_COLUMNS = 40 };

static void add_label(struct buf *out, const struct drawing *drawing, const char *name,
                      size_t index)
{
    buf_truncate(out, 0);
    if (drawing_field(drawing, name, index))
        buf_adds(out, drawing_text(drawing, name, index));
    else
        buf_addf(out, "[%zu]", index);
}

static void paint_table(const struct drawing *drawing, struct picture *picture)
{
    const struct numbers *values = drawing_field(drawing, "values", 0);
    size_t rows = (size_t)drawing_number(drawing, "rows");
    size_t columns = (size_t)drawing_number(drawing, "columns");
    struct buf label = BUF_INIT;
    struct table table = {0};

    table_column(&table, TABLE_WORDS, "");
    for (size_t column = 0; column < columns && column < TABLE_COLUMNS; column++) {
        add_label(&label, drawing, "column", column);
        table_column(&table, TABLE_NUMBER, buf_text(&label));
    }
    for (size_t row = 0; row < rows && row < TABLE_ROWS; row++) {
        add_label(&label, drawing, "row", row);
        table_cell(&table, "%s", buf_text(&label));
        for (size_t column = 0; column < columns && column < TABLE_COLUMNS; column++)
            table_cell(&table, "%s",
                       quantity_number(numbers_at(values, row * columns + column)).text);
    }
    table_finish(&table, &picture->view);
    if (rows > TABLE_ROWS || columns > TABLE_COLUMNS)
        view_remark(&picture->view, "Of %zu rows and %zu columns, at most %d and %d are shown.",
                    rows, columns, TABLE_ROWS, TABLE_COLUMNS);
    buf_release(&label);
}

static void paint_matrix(const struct drawing *drawing, struct picture *picture)
{
    if (drawing_number(drawing, "rows") <= MATRIX_ROWS &&
        drawing_number(drawing, "columns") <= MATRIX_COLUMNS)
        paint_table(drawing, picture);
    else
        image_paint_heat_map(drawing, picture);
}

static void paint_markdown(const struct drawing *drawing, struct picture *picture)
{
    json_t *text = json_text(drawing_text(drawing, "text", 0));

    picture->data = json_pack("{sOso}", "text/markdown", text, "text/plain", text);
}

static void paint_html(const struct drawing *drawing, struct picture *picture)
{
    const char *html = drawing_text(drawing, "text", 0);
    struct buf text = BUF_INIT;
    bool in_tag = false;

    for (const char *at = html; *at; at++) {
        in_tag |= *at == '<';
        if (!in_tag)
            buf_addc(&text, *at);
        in_tag &= *at != '>';
    }
    picture->data =
        json_pack("{soso}", "text/html", json_text(html), "text/plain", json_text(buf_text(&text)));
    buf_adds(&picture->file, html);
    picture->extension = "html";
    buf_release(&text);
}

static void paint_progress(const struct drawing *drawing, struct picture *picture)
{
    const char *label = drawing_text(drawing, "title", 0);

    view_progress(&picture->view, drawing_number(drawing, "done"), drawing_number(drawing, "total"),
                  label);
    picture->id = xasprintf("progress %s", label);
}

static const struct painter {
    const char *call;
    picture_painter *paint;
    const char *needs; /* the field without whose numbers there is nothing to show */
} painters[] = {
    {"nb_image", image_paint, "values"},
    {"nb_matrix", paint_matrix, "values"},
    {"nb_plot", charts_paint_plot, "y"},
    {"nb_bars", charts_paint_bars, "values"},
    {"nb_table", paint_table, "values"},
    {"nb_markdown", paint_markdown, NULL},
    {"nb_html", paint_html, NULL},
    {"nb_progress", paint_progress, NULL},
    {"nb_histogram", histogram_paint, "values"},
};

static bool has_numbers(const struct drawing *drawing, const char *name)
{
    for (size_t i = 0; drawing_field(drawing, name, i); i++)
        if (drawing_field(drawing, name, i)->count)
            return true;
    return false;
}

static bool is_size(double value)
{
    return value >= 0 && value <= 1e9;
}

/* Each format is there by itself too, for programs that turn notebooks into documents. */
static void finish(struct picture *picture, bool has_title)
{
    const struct buf *source = picture->png.length ? &picture->png : &picture->view.svg;
    bool is_png = picture->png.length > 0,
         is_bare = is_png && !has_title && !picture->view.svg.length;
    struct buf content = BUF_INIT;

    buf_add(&picture->file, buf_text(source), source->length);
    picture->extension = is_png ? "png" : "svg";
    if (is_png)
        view_base64(&content, source->data, source->length);
    else
        buf_adds(&content, buf_text(source));
    picture->caption = content.length ? view_caption(&picture->view) : NULL;
    picture->data = view_finish(&picture->view);
    if (content.length) {
        json_object_set_new(picture->data, is_png ? "image/png" : "image/svg+xml",
                            json_text(content.data));
        json_object_del(picture->data, "text/latex"); /* it would be preferred to the picture */
    }
    if (is_bare)
        json_object_del(picture->data, "text/html");
    buf_release(&content);
}

bool paint(const struct drawing *drawing, struct picture *picture)
{
    const char *title = drawing_text(drawing, "title", 0), *id = drawing_text(drawing, "id", 0);
    const char *rank = getenv(JC_RANK_VARIABLE);
    const struct painter *painter = NULL;

    *picture = (struct picture){.id = *id ? xstrdup(id) : NULL};
    for (size_t i = 0; i < COUNT_OF(painters); i++)
        if (text_equal(painters[i].call, drawing_text(drawing, "call", 0)))
            painter = &painters[i];
    if (!painter || !is_size(drawing_number(drawing, "rows")) ||
        !is_size(drawing_number(drawing, "columns")))
        return false;
    if (*title && painter->needs)
        view_heading(&picture->view, "%s", title);
    if (painter->needs && !has_numbers(drawing, painter->needs))
        view_remark(&picture->view, "%s has nothing to show: its data is empty.", painter->call);
    else
        painter->paint(drawing, picture);
    if (rank && !picture->data)
        view_remark(&picture->view, "From rank %s.", rank);
    if (!picture->data)
        finish(picture, *title || rank);
    return true;
}
