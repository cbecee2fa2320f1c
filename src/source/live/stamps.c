/* Lists the stamps of all that is remembered, since any module may hold a copy of any of it. */
#include "source/live/stamps.h"

#include "base/alloc.h"
#include "base/text.h"

static void add_stamp(struct live_module *module, const char *key, const struct item *item,
                      bool with_serial)
{
    struct hash stamp = fingerprints_stamp(&module->prints, item, with_serial);

    SET_FOREACH(&item->defines, name)
        strv_pushf(&module->request, "%s=%s %.16s", key, name, stamp.hex);
}

static bool is_carried(const struct item *item)
{
    return item->kind == ITEM_DEVICE_VARIABLE && !item->is_read_only && !item->is_declaration &&
           !text_has_word(item->text, "__shared__");
}

static void add_device_variable(struct live_module *module, const struct item *item, bool is_kept)
{
    add_stamp(module, "remembered", item, true);
    if (is_kept)
        add_stamp(module, "device", item, true);
}

/* A header's variable with a constructor would be made again, over the one that is shared. */
static void add_header(struct live_module *module, const struct items *parts, bool is_kept)
{
    for (const struct item *part = parts->items; part && part < parts->items + parts->count;
         part++) {
        if (is_carried(part))
            add_device_variable(module, part, is_kept);
        else if (!part->is_declaration &&
                 (part->is_class ||
                  (part->kind == ITEM_VARIABLE && part->is_scalar && !part->runs_code) ||
                  (part->kind == ITEM_FUNCTION && text_has_word(part->text, "static"))))
            add_stamp(module, "stamp", part, false);
    }
}

static void note_made(struct live_module *module, const struct item *item)
{
    SET_FOREACH(&item->defines, name) {
        const struct variable *present =
            variables_find_of_item(&module->contents->variables, item->serial, name);
        struct variable made = {VARIABLE_DEVICE, .item_serial = item->serial, .cell = item->cell,
                                .line = item->line};

        if (live_module_can_bind(module, present))
            continue;
        made.name = xstrdup(name);
        made.qualifier = xstrdup(item->qualifier);
        made.stamp =
            xasprintf("%s %.16s", name, fingerprints_stamp(&module->prints, item, true).hex);
        made.layout = fingerprints_layout(&module->prints, &item->names.uses);
        variables_take(&module->made, &made);
    }
}

void stamps_add(struct live_module *module, const struct selection *selection)
{
    const struct lineup *lineup = module->prints.lineup;

    for (size_t i = 0; i < lineup->count; i++) {
        const struct item *item = lineup->entries[i].item;
        bool is_kept = selection_keeps(selection, i);

        add_header(module, &item->included.parts, is_kept);
        module->has_statics |= is_kept && (item->included.paths.count ||
                                           (item->is_template && item_is_variable(item)) ||
                                           text_has_word(item->text, "static"));
        if (is_carried(item))
            add_device_variable(module, item, is_kept);
        else if (item->kind == ITEM_TYPE && item->is_class && !item->is_declaration)
            add_stamp(module, "stamp", item, text_has_word(item->text, "static"));
        else if (module->prints.forms[i].has_statics ||
                 (item->kind == ITEM_VARIABLE && item->is_template))
            add_stamp(module, "stamp", item, true);
        if (is_carried(item) && is_kept)
            note_made(module, item);
    }
    /* If the cell fails, these are the notebook's again. */
    for (size_t i = 0; i < module->contents->variables.count; i++)
        if (module->contents->variables.items[i].place == VARIABLE_DEVICE)
            strv_pushf(&module->request, "remembered=%s",
                       module->contents->variables.items[i].stamp);
}

bool stamps_include(const struct live_module *module, const char *stamp)
{
    for (size_t i = 0; i < module->request.count; i++)
        if (text_equal(text_after(module->request.items[i], "device="), stamp))
            return true;
    return false;
}
