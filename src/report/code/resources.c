/* Tabulates registers, spills, shared memory and occupancy. */
#include "report/code/resources.h"

#include "base/text.h"
#include "report/layout/kernel_name.h"
#include "report/layout/quantity.h"
#include "report/layout/table.h"
#include "report/occupancy.h"

#include <stdlib.h>
#include <string.h>

static const int block_sizes[] = {32, 64, 128, 256, 512, 1024};

struct usage {
    long long registers, shared, stack, spill_stores, spill_loads;
};

/* The number that stands just before the first `words` in `text`, or 0. */
static long long number_before(const char *text, const char *words)
{
    const char *start = strstr(text, words);

    while (start && start > text && start[-1] >= '0' && start[-1] <= '9')
        start--;
    return start ? strtoll(start, NULL, 10) : 0;
}

static bool read_usage(const char *messages, const char *symbol, struct usage *usage)
{
    char *heading = xasprintf("Function properties for %s\n", symbol);
    const char *start = strstr(messages, heading), *used = start ? strstr(start, ": Used ") : NULL;

    free(heading);
    if (!used)
        return false;

    char *text = xstrndup(start, (size_t)(used - start) + strcspn(used, "\n"));
    *usage = (struct usage){number_before(text, " registers"), number_before(text, " bytes smem"),
                            number_before(text, " bytes stack frame"),
                            number_before(text, " bytes spill stores"),
                            number_before(text, " bytes spill loads")};
    free(text);
    return true;
}

static void add_usage(struct table *table, const char *name, const struct usage *usage)
{
    table_cell(table, "%s", name);
    table_cell(table, "%lld", usage->registers);
    table_cell(table, "%s", quantity_bytes((double)usage->shared).text);
    table_cell(table, "%s", quantity_bytes((double)usage->stack).text);
    table_cell(table, "%s", quantity_bytes((double)usage->spill_stores).text);
    table_cell(table, "%s", quantity_bytes((double)usage->spill_loads).text);
}

static void add_occupancies(struct table *table, const char *name, const struct usage *usage,
                            int arch)
{
    const char *limit = "";

    table_cell(table, "%s", name);
    for (size_t i = 0; i < COUNT_OF(block_sizes); i++) {
        struct occupancy occupancy =
            occupancy_of(arch, block_sizes[i], usage->registers, usage->shared);

        table_cell(table, occupancy.share > 0 ? "%.0f%%" : "too big", 100 * occupancy.share);
        if (block_sizes[i] == 256)
            limit = occupancy.limit;
    }
    table_cell(table, "%s", limit);
}

static void add_columns(struct table *usages, struct table *occupancies)
{
    static const char *const headings[] = {"Registers", "Shared", "Stack", "Spill stores",
                                           "Spill loads"};

    table_column(usages, TABLE_CODE, "Kernel");
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_column(usages, TABLE_NUMBER, headings[i]);
    table_column(occupancies, TABLE_CODE, "Kernel");
    for (size_t i = 0; i < COUNT_OF(block_sizes); i++)
        table_column(occupancies, TABLE_NUMBER, quantity_number(block_sizes[i]).text);
    table_column(occupancies, TABLE_WORDS, "Limit at 256");
}

void resources_report(const char *messages, const json_t *functions, int arch, const char *title,
                      struct view *view)
{
    struct table usages = {0}, occupancies = {0};
    struct view unshown = {0};
    bool knows_arch = occupancy_of(arch, 1, 1, 0).share >= 0;

    add_columns(&usages, &occupancies);
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        char *name = kernel_name_shorten(json_get_text(function, "name", ""));
        struct usage usage;

        if (json_get_bool(function, "is_kernel", false) &&
            read_usage(messages, json_get_text(function, "symbol", ""), &usage)) {
            add_usage(&usages, name, &usage);
            add_occupancies(&occupancies, name, &usage, arch);
        }
        free(name);
    }

    bool any = usages.cells.count > usages.columns;
    view_heading(view, "%s", title);
    table_finish(&usages, any ? view : &unshown);
    if (any && knows_arch)
        view_heading(view, "Theoretical occupancy by threads per block");
    table_finish(&occupancies, any && knows_arch ? view : &unshown);
    if (!any)
        view_remark(view, "There is no kernel here.");
    else if (knows_arch)
        view_remark(view, "Dynamic shared memory, which a launch asks for, is not counted.");
    else
        view_remark(view, "This architecture's limits are unknown, so there is no occupancy.");
    view_release(&unshown);
}
