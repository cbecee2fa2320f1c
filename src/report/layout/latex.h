/*
 * Text and tables in LaTeX, which is what nbconvert makes a PDF from. Paper cannot scroll, so
 * everything is fitted to the width of its page. It needs only the packages that pandoc's output
 * does.
 */
#ifndef REPORT_LAYOUT_LATEX_H
#define REPORT_LAYOUT_LATEX_H

#include "base/buf.h"

#include <stdbool.h>

struct latex_column {
    size_t width; /* of its longest cell below the heading; 0 leaves it out */
    bool is_number, may_wrap;
};

struct latex_table {
    const struct latex_column *columns;
    size_t column_count, row_count;
    char *const *cells; /* row by row, the headings first */
};

void latex_heading(struct buf *out, const char *text);
void latex_remark(struct buf *out, const char *text);
/* Keeps the last paragraph on the page of what comes next. */
void latex_keep_with_next(struct buf *out);
/* Keeps the lines and their alignment. */
void latex_lines(struct buf *out, const char *text);
/* One that is too wide even when wrapped becomes several, each with its first column. */
void latex_table(struct buf *out, const struct latex_table *table);

#endif
