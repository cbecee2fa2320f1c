/* A table, filled cell by cell and row by row, then added to a view. */
#ifndef REPORT_LAYOUT_TABLE_H
#define REPORT_LAYOUT_TABLE_H

#include "base/strv.h"
#include "report/layout/view.h"

enum table_style {
    TABLE_NUMBER,
    TABLE_WORDS,
    TABLE_PROSE, /* may wrap */
    TABLE_CODE,
    TABLE_SOURCE, /* keeps its indentation */
};

/* A zeroed table is empty. */
struct table {
    enum table_style *styles;
    size_t columns;
    struct strv cells; /* the headings come first */
    struct strv marks; /* HTML to put before each cell's text */
};

/* All columns are added before any cell. */
void table_column(struct table *table, enum table_style style, const char *heading);
void table_cell(struct table *table, const char *format, ...) PRINTF_LIKE(2);
void table_blank(struct table *table);

/* In HTML, puts a bar that is `width` pixels long before the last cell's text. */
void table_mark(struct table *table, const char *colour, double width);
/* The same with a small square. */
void table_swatch(struct table *table, const char *colour);

/* Also releases the table. A column with no text below its heading is left out. */
void table_finish(struct table *table, struct view *view);

#endif
