/* Lays the sums of sampled memory accesses out as one table. */
#include "report/profile/accesses.h"

#include "events/place.h"
#include "report/layout/kernel_name.h"
#include "report/layout/table.h"
#include "report/profile/access_sums.h"

#include <stdlib.h>

enum { ROWS_SHOWN = 60 };

static void add_row(struct table *table, const struct access_sum *sum)
{
    bool is_shared = access_sum_is_shared(sum), is_slow = access_sum_is_wasteful(sum);
    char *kernel = kernel_name_shorten(sum->kernel);
    struct buf place = BUF_INIT;

    place_add(&place, sum->place);
    table_cell(table, "%s", kernel);
    table_cell(table, "%s", place.data);
    table_cell(table, "%s %s", sum->space, sum->action);
    if (is_shared) {
        table_blank(table);
        table_blank(table);
        table_cell(table, sum->cost > sum->least ? "%.3g-way" : "none", sum->cost / sum->least);
    } else {
        table_cell(table, "%.3g", sum->cost / sum->requests);
        table_cell(table, "%.3g", sum->least / sum->requests);
        table_blank(table);
    }
    table_cell(table, "%s", !is_slow ? "" : is_shared ? "bank conflict" : "uncoalesced");
    if (is_slow)
        table_swatch(table, VIEW_BAD);
    table_cell(table, "%s", sum->array);
    table_cell(table, "%s", json_get_text(sum->place, "source", ""));
    buf_release(&place);
    free(kernel);
}

static void add_table(const struct access_sums *sums, struct view *view)
{
    struct table table = {0};

    view_heading(view, "Memory accesses as a GPU would make them (estimates)");
    table_column(&table, TABLE_CODE, "Kernel");
    table_column(&table, TABLE_WORDS, "Line");
    table_column(&table, TABLE_WORDS, "Access");
    table_column(&table, TABLE_NUMBER, "Sectors per request");
    table_column(&table, TABLE_NUMBER, "At best");
    table_column(&table, TABLE_NUMBER, "Bank conflicts");
    table_column(&table, TABLE_WORDS, "Problem");
    table_column(&table, TABLE_CODE, "Array");
    table_column(&table, TABLE_CODE, "Source");
    for (size_t i = 0; i < sums->count && i < ROWS_SHOWN; i++)
        add_row(&table, &sums->items[i]);
    table_finish(&table, view);
    if (sums->count > ROWS_SHOWN)
        view_remark(view, "%zu more rows are left out.", sums->count - ROWS_SHOWN);
    view_remark(view, "Estimated from sampled blocks. A request is one access by a warp's 32 "
                      "threads. Global memory moves in sectors of 32 bytes; an n-way conflict in "
                      "shared memory takes n turns.");
}

void accesses_report(const json_t *events, struct view *view)
{
    struct access_sums sums = access_sums_read(events);

    if (sums.count)
        add_table(&sums, view);
    free(sums.items);
}
