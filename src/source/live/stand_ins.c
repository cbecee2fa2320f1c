/* Shallow copies of items, and the texts and names that they have of their own. */
#include "source/live/stand_ins.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { OUR_ITEMS = 2 };

void stand_ins_begin(struct stand_ins *stand_ins, const struct lineup *lineup,
                     const struct items *cell)
{
    struct item ours = {
        .place = PLACE_MAIN, .line = 1, .last_line = 1, .text = "", .scope = "", .qualifier = ""};

    *stand_ins = (struct stand_ins){
        *lineup,
        {xcalloc(cell->count + OUR_ITEMS, sizeof *cell->items), cell->count + OUR_ITEMS},
        .copies = xcalloc(lineup->count + 1, sizeof *stand_ins->copies),
        .names = xcalloc(lineup->count + 1, sizeof *stand_ins->names)};
    stand_ins->lineup.cell = &stand_ins->cell;
    stand_ins->lineup.entries = xcalloc(lineup->count + 1, sizeof *lineup->entries);
    for (size_t i = 0; i < lineup->count; i++)
        stand_ins->lineup.entries[i] = lineup->entries[i];
    for (size_t i = 0; i < cell->count; i++) {
        stand_ins->cell.items[OUR_ITEMS + i] = cell->items[i];
        ours.cell = cell->items[i].cell;
    }
    *(stand_ins->wishes = &stand_ins->cell.items[0]) = ours;
    *(stand_ins->opening = &stand_ins->cell.items[1]) = ours;
    stand_ins->opening->kind = ITEM_VARIABLE;
}

struct item *stand_ins_copy(struct stand_ins *stand_ins, size_t position)
{
    struct item **item = &stand_ins->lineup.entries[position].item;

    if (*item != &stand_ins->copies[position]) {
        stand_ins->copies[position] = **item;
        stand_ins->copies[position].fault = (struct fault){0};
    }
    return *item = &stand_ins->copies[position];
}

struct names *stand_ins_simplify(struct stand_ins *stand_ins, size_t position)
{
    struct item *item = stand_ins_copy(stand_ins, position);

    item->effects = (struct effects){0};
    item->included = (struct included){0};
    item->runs_code = item->starts_itself = item->is_opaque = false;
    if (item->guard)
        set_add(&stand_ins->names[position].uses, item->guard);
    stand_ins_take_names(stand_ins, position);
    return &stand_ins->names[position];
}

void stand_ins_take_names(struct stand_ins *stand_ins, size_t position)
{
    stand_ins->copies[position].names = stand_ins->names[position];
}

void stand_ins_set_text(struct stand_ins *stand_ins, struct item *item, char *text)
{
    strv_take(&stand_ins->texts, text);
    item->text = text;
    item->text_at_file_scope = NULL;
}

void stand_ins_end(struct stand_ins *stand_ins)
{
    for (size_t i = 0; stand_ins->copies && i < stand_ins->lineup.count; i++) {
        free(stand_ins->copies[i].fault.error);
        names_release(&stand_ins->names[i]);
    }
    for (size_t i = 0; i < stand_ins->cell.count && i < OUR_ITEMS; i++) {
        names_release(&stand_ins->cell.items[i].names);
        set_release(&stand_ins->cell.items[i].defines);
    }
    strv_release(&stand_ins->texts);
    free(stand_ins->names);
    free(stand_ins->copies);
    free(stand_ins->cell.items);
    free(stand_ins->lineup.entries);
    *stand_ins = (struct stand_ins){0};
}
