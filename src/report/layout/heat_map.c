/* Colours follow the logarithm, so that one very large value does not flatten the rest. */
#include "report/layout/heat_map.h"

#include "base/utf8.h"
#include "report/layout/table.h"

#include <math.h>
#include <string.h>

enum { CHARACTER = 7, NARROWEST = 76, HEIGHT = 32, TOP = 40, MARGIN = 12 };

static double widest(const struct strv *labels, const char *also)
{
    size_t most = utf8_count(also, strlen(also));

    for (size_t i = 0; i < labels->count; i++)
        if (utf8_count(labels->items[i], strlen(labels->items[i])) > most)
            most = utf8_count(labels->items[i], strlen(labels->items[i]));
    return (double)most * CHARACTER + 2 * MARGIN;
}

/* `along` runs from 0 for the least value to 1 for the greatest. */
static void draw_cell(struct buf *svg, const struct heat_cell *cell, double along, double x,
                      double y, double width)
{
    static const double bright[] = {222, 240, 252}, dark[] = {16, 62, 128};
    long parts[3];

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = lround(bright[i] + (dark[i] - bright[i]) * along);
    buf_addf(svg, "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%d\" ", x + 1, y + 1,
             width - 2, HEIGHT - 2);
    if (cell->value > 0)
        buf_addf(svg, "fill=\"rgb(%ld,%ld,%ld)\"", parts[0], parts[1], parts[2]);
    else
        buf_adds(svg, "fill=\"" VIEW_GREY "\" opacity=\".15\"");
    buf_addf(svg, "%s/><g fill=\"%s\"%s>",
             cell->is_marked ? " stroke=\"" VIEW_GOOD "\" stroke-width=\"3\"" : "",
             cell->value <= 0 ? VIEW_INK
             : along > 0.55   ? "#fff"
                              : "#111",
             cell->is_marked ? " font-weight=\"bold\"" : "");
    view_label(svg, x + width / 2, y + HEIGHT / 2.0 + 4, "middle", cell->shown.text);
    buf_adds(svg, "</g>");
}

static void describe(const struct heat_map *map, struct view *view)
{
    struct table table = {0};
    struct view twin = {0};

    table_column(&table, TABLE_WORDS, map->rows_title);
    for (size_t i = 0; i < map->columns->count; i++) {
        struct buf heading = BUF_INIT;

        buf_addf(&heading, "%s=%s", map->columns_title, map->columns->items[i]);
        table_column(&table, TABLE_NUMBER, heading.data);
        buf_release(&heading);
    }
    for (size_t i = 0; i < map->rows->count * map->columns->count; i++) {
        if (i % map->columns->count == 0)
            table_cell(&table, "%s", map->rows->items[i / map->columns->count]);
        table_cell(&table, "%s%s", map->cells[i].is_marked ? "* " : "", map->cells[i].shown.text);
    }
    table_finish(&table, &twin);
    buf_addc(&view->text, '\n');
    view_add_twins(view, buf_text(&twin.text), buf_text(&twin.latex));
    view_release(&twin);
}

void heat_map_draw(const struct heat_map *map, struct view *view)
{
    size_t rows = map->rows->count, columns = map->columns->count;
    double left = widest(map->rows, map->rows_title),
           width = fmax(NARROWEST, widest(map->columns, ""));
    double least = INFINITY, greatest = 0;
    struct buf svg = BUF_INIT;

    for (size_t i = 0; i < rows * columns; i++) {
        least = map->cells[i].value > 0 ? fmin(least, map->cells[i].value) : least;
        greatest = fmax(greatest, map->cells[i].value);
    }
    buf_adds(&svg, "<g font-weight=\"bold\">");
    view_label(&svg, left + width * (double)columns / 2, 14, "middle", map->columns_title);
    view_label(&svg, left - MARGIN, TOP - 7, "end", map->rows_title);
    buf_adds(&svg, "</g>");
    for (size_t column = 0; column < columns; column++)
        view_label(&svg, left + width * ((double)column + 0.5), TOP - 7, "middle",
                   map->columns->items[column]);
    for (size_t row = 0; row < rows; row++) {
        double top = TOP + HEIGHT * (double)row;

        view_label(&svg, left - MARGIN, top + HEIGHT / 2.0 + 4, "end", map->rows->items[row]);
        for (size_t column = 0; column < columns; column++) {
            const struct heat_cell *cell = &map->cells[row * columns + column];
            double along =
                cell->value > least ? log(cell->value / least) / log(greatest / least) : 0;

            draw_cell(&svg, cell, along, left + width * (double)column, top, width);
        }
    }
    view_figure(view, (int)(left + width * (double)columns) + MARGIN,
                TOP + HEIGHT * (int)rows + MARGIN, svg.data, "A heat map");
    describe(map, view);
    buf_release(&svg);
}
