/* Chooses a unit's entries, and has source/compose find what they need. */
#include "source/callable/unit.h"

#include "base/text.h"
#include "source/cxx/syntax.h"

#include <stdlib.h>

static const struct item *item_at(const struct unit *unit, size_t position)
{
    return unit->lineup.entries[position].item;
}

static void add_classes(const struct item *item, struct set *classes)
{
    if (item->kind == ITEM_TYPE)
        set_add_all(classes, &item->defines);
    for (size_t i = 0; i < item->included.parts.count; i++)
        add_classes(&item->included.parts.items[i], classes);
}

void unit_begin(struct unit *unit, const struct lineup *lineup, const char *circumstances,
                bool has_unread_code)
{
    struct set classes = {0};

    *unit = (struct unit){
        .lineup = {&unit->nothing, .role = ROLE_PROGRAM},
        .is_wanted = xcalloc(lineup->count + 1, sizeof(bool)),
        .selection = {&unit->lineup, circumstances, has_unread_code, .is_wanted = NULL}};
    unit->selection.is_wanted = unit->is_wanted;
    for (size_t i = 0; i < lineup->count; i++) {
        struct item *item = lineup->entries[i].item;

        if (item->kind == ITEM_FUNCTION && !*item->qualifier && set_has(&item->defines, "main"))
            continue;
        APPEND(unit->lineup.entries, unit->lineup.count)->item = item;
        callables_add(&unit->callables, item);
        add_classes(item, &classes);
    }
    callables_settle(&unit->callables, &classes);
    set_release(&classes);
}

static void clear(struct unit *unit, enum cell_role role)
{
    memset(unit->is_wanted, 0, unit->lineup.count);
    free(unit->entries);
    unit->entries = NULL;
    unit->entry_count = 0;
    unit->has_variables = unit->has_neighbours = false;
    unit->lineup.role = role;
}

static void choose(struct unit *unit)
{
    selection_release(&unit->selection);
    selection_choose(&unit->selection);
}

static bool is_any_of(const struct item *item, const struct set *names)
{
    return set_overlaps(&item->defines, names) || set_overlaps(&item->provides, names);
}

/* All that could be meant by any name in the text. */
static void want_names_in(struct unit *unit, const char *text)
{
    struct tokens tokens = tokens_read(text, strlen(text));
    struct set names = {0};

    for (size_t i = 0; i < tokens.count; i++)
        set_add_bytes(&names, tokens.items[i].text, tokens.items[i].length);
    for (size_t i = 0; i < unit->lineup.count; i++)
        unit->is_wanted[i] |= is_any_of(item_at(unit, i), &names);
    set_release(&names);
    tokens_release(&tokens);
}

static void add_entry(struct unit *unit, struct unit_entry entry)
{
    for (size_t i = 0; i < unit->entry_count; i++)
        if (unit->entries[i].item == entry.item &&
            (!entry.instance || text_equal(unit->entries[i].instance, entry.instance)))
            return;
    *APPEND(unit->entries, unit->entry_count) = entry;
    for (size_t i = 0; i < unit->lineup.count; i++)
        unit->is_wanted[i] |= item_at(unit, i) == entry.holder;
    if (entry.callable)
        want_names_in(unit, entry.instance ? entry.instance : entry.callable->name);
}

static bool is_named(const struct callable *callable, const char *name)
{
    const char *rest = text_after(name, callable->name);

    return rest && !callable->is_device_only && *rest == (callable->item->is_template ? '<' : '\0');
}

static void add_callable(struct unit *unit, const struct callable *callable, const char *instance)
{
    add_entry(unit, (struct unit_entry){callable, callable->item, callable->holder,
                                        callable->item->is_template ? instance : NULL});
}

/* Of overloaded templates, the compiler picks the one that the arguments fit. */
static bool add_named(struct unit *unit, const char *name)
{
    bool any = false;

    for (size_t i = 0; i < unit->callables.count; i++) {
        const struct callable *callable = &unit->callables.items[i];

        if (is_named(callable, name) &&
            !(any && callable->item->is_template && !callable->item->guard)) {
            add_callable(unit, callable, name);
            any = true;
        }
    }
    return any;
}

static bool is_plain(const struct callable *callable)
{
    return !callable->item->is_template && !callable->item->is_declaration &&
           !callable->is_device_only;
}

static bool is_variable(const struct item *item)
{
    return (item->kind == ITEM_VARIABLE || item->kind == ITEM_DEVICE_VARIABLE) &&
           !item->is_read_only && !item->is_declaration &&
           !text_has_word(item->text, "constexpr") && !text_has_word(item->text, "__shared__");
}

static bool has_static_local(const struct item *item)
{
    struct syntax syntax = syntax_of(tokens_read(item->text, strlen(item->text)));
    size_t end = syntax.tokens.count;
    bool found = false;

    for (size_t at = syntax_find(&syntax, 0, end, "{"); at < end && !found; at++)
        found = syntax_is(&syntax, at, "static") && !syntax_is(&syntax, at - 1, "__shared__") &&
                !syntax_is(&syntax, at + 1, "const constexpr __shared__");
    syntax_release(&syntax);
    return found;
}

static bool holds_values(const struct item *item)
{
    for (size_t i = 0; i < item->included.parts.count; i++)
        if (holds_values(&item->included.parts.items[i]))
            return true;
    return is_variable(item) || item->has_shared_member ||
           (item->kind >= ITEM_FUNCTION && has_static_local(item));
}

static bool uses_any(const struct item *item, const struct set *names)
{
    SET_FOREACH(&item->names.uses, use)
        if (set_has(names, names_plain(use)))
            return true;
    return item->owner && set_has(names, item->owner);
}

/* The names of the variables, and of all that leads to one. */
static struct set names_with_values(const struct unit *unit)
{
    bool *is_found = xcalloc(unit->lineup.count + 1, sizeof(bool));
    struct set names = {0};

    for (bool is_first = true, has_grown = true; has_grown; is_first = false) {
        has_grown = false;
        for (size_t i = 0; i < unit->lineup.count; i++) {
            const struct item *item = item_at(unit, i);

            if (is_found[i] || !(is_first ? holds_values(item) : uses_any(item, &names)))
                continue;
            has_grown = is_found[i] = true;
            set_add_all(&names, &item->defines);
            set_add_all(&names, &item->provides);
            if (item->owner)
                set_add(&names, item->owner);
        }
    }
    free(is_found);
    return names;
}

static void add_variables(struct unit *unit, const struct item *item, const struct item *holder)
{
    for (size_t i = 0; i < item->included.parts.count; i++)
        add_variables(unit, &item->included.parts.items[i], holder);
    if (is_variable(item) && !item->is_template && !item->owner && !item->needs_function)
        add_entry(unit, (struct unit_entry){.item = item, .holder = holder});
}

/* `names` is NULL for all. In one order, so that each of them leads to the same source. */
static void add_group(struct unit *unit, const struct set *names, const struct strv *instances,
                      const char *name)
{
    for (size_t i = 0; i < unit->callables.count; i++) {
        const struct callable *callable = &unit->callables.items[i];

        if (is_plain(callable) && (!names || set_overlaps(&callable->item->defines, names)))
            add_callable(unit, callable, NULL);
    }
    for (size_t i = 0; i < instances->count; i++)
        add_named(unit, instances->items[i]);
    add_named(unit, name);
    choose(unit);
    for (size_t i = 0; i < unit->lineup.count; i++) {
        if (selection_keeps(&unit->selection, i)) {
            unit->has_variables |= holds_values(item_at(unit, i));
            add_variables(unit, item_at(unit, i), item_at(unit, i));
        }
    }
}

static bool wants_any_of(const struct unit *unit, const struct set *names)
{
    for (size_t i = 0; i < unit->lineup.count; i++)
        if (unit->is_wanted[i] && is_any_of(item_at(unit, i), names))
            return true;
    return false;
}

static bool is_in(const struct item *item, const char *cell)
{
    return text_equal(item->cell.text, cell);
}

/* But for what has to do with those names. Returns whether that is all of it. */
static bool want_cell(struct unit *unit, const char *cell, const struct set *unwanted)
{
    bool is_whole = true;

    for (size_t i = 0; i < unit->lineup.count; i++) {
        if (is_in(item_at(unit, i), cell)) {
            unit->is_wanted[i] = !is_any_of(item_at(unit, i), unwanted);
            is_whole &= unit->is_wanted[i];
        }
    }
    for (size_t i = 0; i < unit->callables.count; i++) {
        const struct callable *callable = &unit->callables.items[i];

        if (is_plain(callable) && is_in(callable->holder, cell) &&
            !is_any_of(callable->holder, unwanted))
            add_callable(unit, callable, NULL);
    }
    unit->has_neighbours = true;
    return is_whole;
}

static const char *cell_of(const struct unit *unit, const char *name)
{
    for (size_t i = 0; i < unit->callables.count; i++)
        if (is_named(&unit->callables.items[i], name))
            return unit->callables.items[i].holder->cell.text;
    return NULL;
}

bool unit_choose(struct unit *unit, const char *name, const struct strv *instances)
{
    clear(unit, ROLE_PROGRAM);
    if (!add_named(unit, name))
        return false;

    struct set names = names_with_values(unit);
    bool has_values = wants_any_of(unit, &names);

    clear(unit, ROLE_PROGRAM);
    if (has_values) {
        add_group(unit, &names, instances, name);
    } else {
        if (!unit->is_narrow)
            want_cell(unit, cell_of(unit, name), &names);
        add_named(unit, name);
        choose(unit);
    }
    set_release(&names);
    return true;
}

bool unit_choose_cell(struct unit *unit, const char *cell)
{
    struct set names = names_with_values(unit);

    clear(unit, ROLE_PROGRAM);

    bool ok = want_cell(unit, cell, &names) && unit->entry_count;
    if (ok)
        choose(unit);
    set_release(&names);
    return ok;
}

void unit_choose_all(struct unit *unit, const char *name, const struct strv *instances)
{
    clear(unit, ROLE_PROGRAM);
    memset(unit->is_wanted, true, unit->lineup.count);
    add_group(unit, NULL, instances, name);
}

static bool is_host_code(const struct item *item)
{
    return item->kind == ITEM_VARIABLE ||
           (item->kind >= ITEM_FUNCTION && item->kind != ITEM_KERNEL &&
            !text_has_word(item->text, "__device__"));
}

static bool has_only_device_code(const struct unit *unit, const char *cell)
{
    for (size_t i = 0; i < unit->lineup.count; i++)
        if (is_in(item_at(unit, i), cell) &&
            (is_host_code(item_at(unit, i)) || holds_values(item_at(unit, i))))
            return false;
    return true;
}

/* An #if could ask about a macro that only a C library or only NVRTC defines. */
static bool is_same_for_any_compiler(const struct unit *unit)
{
    struct set tested = {0}, known = {0};
    bool is_same = true;

    set_add(&known, "__CUDA_ARCH__");
    for (size_t i = 0; i < unit->lineup.count; i++) {
        const struct item *item = item_at(unit, i);

        if (!selection_keeps(&unit->selection, i))
            continue;
        is_same &= !holds_values(item) && !is_host_code(item);
        set_add_all(&tested, &item->names.tests);
        set_add_all(&known, &item->names.macros);
    }
    set_remove_all(&tested, &known);
    is_same &= !set_next(&tested, NULL);
    set_release(&known);
    set_release(&tested);
    return is_same;
}

bool unit_choose_kernels(struct unit *unit, const char *name, const char *cell)
{
    clear(unit, ROLE_DEFINITIONS);
    if (name)
        cell = cell_of(unit, name);
    if (has_only_device_code(unit, cell))
        want_cell(unit, cell, &(struct set){0});
    if (name)
        add_named(unit, name);
    for (size_t i = 0; i < unit->entry_count; i++)
        if (unit->entries[i].item->kind != ITEM_KERNEL || unit->entries[i].item->guard)
            return false;
    choose(unit);
    return unit->entry_count && is_same_for_any_compiler(unit);
}

void unit_end(struct unit *unit)
{
    selection_release(&unit->selection);
    callables_release(&unit->callables);
    free(unit->lineup.entries);
    free(unit->entries);
    free(unit->is_wanted);
}
