/* Lays a table out as HTML and as aligned text, and has it set in LaTeX. */
#include "report/layout/table.h"

#include "base/utf8.h"
#include "report/layout/latex.h"

#include <stdlib.h>
#include <string.h>

void table_column(struct table *table, enum table_style style, const char *heading)
{
    *APPEND(table->styles, table->columns) = style;
    table_cell(table, "%s", heading);
}

void table_cell(struct table *table, const char *format, ...)
{
    struct buf text = BUF_INIT;
    va_list arguments;

    va_start(arguments, format);
    buf_vaddf(&text, format, arguments);
    va_end(arguments);
    strv_push(&table->cells, buf_text(&text));
    strv_push(&table->marks, "");
    buf_release(&text);
}

void table_blank(struct table *table)
{
    table_cell(table, "%s", "");
}

void table_mark(struct table *table, const char *colour, double width)
{
    char **mark = &table->marks.items[table->marks.count - 1];

    free(*mark);
    *mark = xasprintf("<span style=\"display:inline-block;height:9px;width:%.0fpx;"
                      "background-color:%s\"></span> ",
                      width, colour);
}

void table_swatch(struct table *table, const char *colour)
{
    table_mark(table, colour, 9);
}

static size_t width_of(const char *text)
{
    return utf8_count(text, strlen(text));
}

static size_t widest_below_heading(const struct table *table, size_t column)
{
    size_t widest = 0;

    for (size_t i = table->columns + column; i < table->cells.count; i += table->columns)
        if (width_of(table->cells.items[i]) > widest)
            widest = width_of(table->cells.items[i]);
    return widest;
}

/* 0 for a column that is left out. */
static size_t column_width(const struct table *table, size_t column)
{
    size_t widest = widest_below_heading(table, column);
    size_t heading = width_of(table->cells.items[column]);

    return widest && heading > widest ? heading : widest;
}

static void add_text_cell(struct buf *line, const char *text, enum table_style style, size_t width)
{
    int padding = (int)(width - width_of(text));

    if (style == TABLE_NUMBER)
        buf_addf(line, "%*s%s  ", padding, "", text);
    else
        buf_addf(line, "%s%*s  ", text, padding, "");
}

/* Without a floor, a narrow window would squeeze what can wrap to a word. */
static const char *cell_style(enum table_style style, const char *text)
{
    enum { LONGEST_UNBROKEN_CODE = 20 };

    if (style == TABLE_SOURCE)
        return ";font-family:monospace;white-space:pre-wrap;min-width:24em";
    if (style == TABLE_PROSE)
        return ";min-width:14em";
    if (style != TABLE_CODE)
        return ";white-space:nowrap";
    return width_of(text) <= LONGEST_UNBROKEN_CODE ? ";font-family:monospace;white-space:nowrap"
                                                   : ";font-family:monospace;min-width:14em";
}

static void add_html_cell(struct buf *html, const struct table *table, size_t index)
{
    enum table_style style = table->styles[index % table->columns];
    bool is_heading = index < table->columns;

    buf_addf(html, "<%s style=\"text-align:%s%s\">%s", is_heading ? "th" : "td",
             style == TABLE_NUMBER ? "right" : "left",
             is_heading ? "" : cell_style(style, table->cells.items[index]),
             table->marks.items[index]);
    view_escape(html, table->cells.items[index]);
    buf_adds(html, is_heading ? "</th>" : "</td>");
}

static void add_latex(struct buf *latex, const struct table *table)
{
    struct latex_column *columns = xcalloc(table->columns, sizeof *columns);

    for (size_t i = 0; i < table->columns; i++) {
        enum table_style style = table->styles[i];

        columns[i] = (struct latex_column){widest_below_heading(table, i), style == TABLE_NUMBER,
                                           style != TABLE_NUMBER && style != TABLE_WORDS};
    }
    latex_table(latex,
                &(struct latex_table){columns, table->columns, table->cells.count / table->columns,
                                      table->cells.items});
    free(columns);
}

void table_finish(struct table *table, struct view *view)
{
    struct buf text = BUF_INIT, latex = BUF_INIT;
    size_t *widths = xcalloc(table->columns + 1, sizeof *widths);

    for (size_t column = 0; column < table->columns; column++)
        widths[column] = column_width(table, column);
    buf_adds(&view->html, "<table style=\"margin-left:0;margin-bottom:6px\">\n<thead>");
    for (size_t first = 0; table->columns && first + table->columns <= table->cells.count;
         first += table->columns) {
        struct buf line = BUF_INIT;

        buf_adds(&view->html, "<tr>");
        for (size_t column = 0; column < table->columns; column++) {
            if (!widths[column])
                continue;
            add_text_cell(&line, table->cells.items[first + column], table->styles[column],
                          widths[column]);
            add_html_cell(&view->html, table, first + column);
        }
        buf_adds(&view->html, first ? "</tr>\n" : "</tr></thead>\n<tbody>\n");
        buf_trim_end(&line);
        buf_addf(&text, "%s\n", buf_text(&line));
        buf_release(&line);
    }
    buf_adds(&view->html, "</tbody></table>\n");
    if (table->columns)
        add_latex(&latex, table);
    view_add_twins(view, buf_text(&text), buf_text(&latex));
    buf_release(&text);
    buf_release(&latex);
    free(widths);
    free(table->styles);
    strv_release(&table->cells);
    strv_release(&table->marks);
    *table = (struct table){0};
}
