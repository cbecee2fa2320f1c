/* Notes on what one file would do and a notebook's user may not expect. */
#include "notebook/execute/surprises.h"

#include "base/files.h"
#include "base/text.h"
#include "report/failure/diagnostics.h"
#include "source/compose/split.h"
#include "source/cxx/stores.h"
#include "source/cxx/substitution.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES_SEARCHED = 100 };

static const struct item *needed_at(const struct composed *composed, size_t position)
{
    return composed->selection.needs[position] == NEED_SURELY
               ? composed->lineup.entries[position].item
               : NULL;
}

static bool can_change(const struct item *item)
{
    return item && (item->kind == ITEM_VARIABLE || item->kind == ITEM_DEVICE_VARIABLE);
}

static void scan(const struct item *item, const struct set *variables, struct stores *stores)
{
    struct set spelled = {0};

    SET_FOREACH(&item->names.uses, use)
        if (set_has(variables, names_plain(use)) && !set_has(&item->defines, use))
            set_add(&spelled, names_plain(use));
    if (spelled.members)
        stores_scan(item->text, &spelled, stores);
    set_release(&spelled);
}

/* The statements come first, since they say what happens first. */
static void find_stores(const struct composed *composed, struct stores *stores)
{
    const struct items *cell = &composed->items;
    struct set variables = {0};
    bool takes_references = false;

    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i);

        if (can_change(item))
            set_add_all(&variables, &item->defines);
        takes_references |= item && item->signature && strchr(item->signature, '&');
    }
    for (size_t i = 0; i < cell->count; i++)
        if (cell->items[i].place == PLACE_MAIN || set_has(&cell->items[i].defines, "main"))
            scan(&cell->items[i], &variables, stores);

    struct set overwritten = stores->overwritten;
    stores->overwritten = (struct set){0};
    for (size_t i = 0; i < composed->lineup.count; i++)
        if (needed_at(composed, i))
            scan(needed_at(composed, i), &variables, stores);
    set_release(&stores->overwritten);
    stores->overwritten = overwritten;
    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i);

        if (can_change(item) && (!item->is_scalar || takes_references) &&
            set_overlaps(&item->defines, &stores->handed))
            set_add_all(&stores->stored, &item->defines);
    }
    set_release(&variables);
}

/* A remembered variable looks as if it had kept the value that an earlier cell gave it. */
static void note_lost_values(const struct composed *composed)
{
    struct cell *cell = composed->build->cell;
    struct set *changed = &cell->notebook->definitions.changed;
    bool is_program = composed->lineup.role == ROLE_PROGRAM;
    struct stores stores = {0};

    find_stores(composed, &stores);
    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i);

        if (!can_change(item) || composed->lineup.entries[i].is_own || composed->live)
            continue;
        SET_FOREACH(&item->defines, name) {
            if (!set_has(changed, name) || set_has(&stores.overwritten, name))
                continue;
            set_remove(changed, name);
            cell_note(cell,
                      "%s starts from its initial value again: %s runs as a fresh "
                      "process, so what an earlier cell stored in it is gone. %s",
                      name, is_program ? "a cell with a main" : "each cell",
                      is_program ? "After %live on, cells without one keep their variables."
                                 : "%live on keeps it.");
        }
    }
    set_add_all(changed, &stores.stored);
    stores_release(&stores);
}

/* The first of the build's definitions that uses the name, other than its own. */
static const struct item *find_user(const struct composed *composed, const char *name)
{
    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i);

        if (item && item->kind >= ITEM_FUNCTION && set_has(&item->names.uses, name))
            return item;
    }
    return NULL;
}

static void note_hidden_variables(const struct composed *composed)
{
    struct set locals = {0};

    for (size_t i = 0; i < composed->items.count; i++)
        if (composed->items.items[i].place == PLACE_MAIN)
            set_add_all(&locals, &composed->items.items[i].defines);
    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i), *user;
        const char *name = item ? set_next(&item->defines, NULL) : NULL;

        if (name && item_is_variable(item) && !*item->qualifier && !item->is_declaration &&
            set_has(&locals, name) && (user = find_user(composed, name)))
            cell_note(composed->build->cell,
                      "this cell's %s is a local variable, so %s uses the %s of %s:%d instead. To "
                      "change that one, define it in a cell with no statements.",
                      name, set_next(&user->defines, NULL), name, item->cell.text, item->line);
    }
    set_release(&locals);
}

static void note_overruled_flags(const struct composed *composed)
{
    const struct flags *flags = &composed->build->options->flags;

    for (const struct flag *flag = flags->items; flag && flag < flags->items + flags->count;
         flag++) {
        char *name = flag_is(flag, "D") ? xstrndup(flag->value, strcspn(flag->value, "=(,")) : NULL;

        for (size_t i = 0; name && i < composed->lineup.count; i++) {
            const struct item *item = needed_at(composed, i);

            if (item && item->kind == ITEM_MACRO && !composed->lineup.entries[i].is_own &&
                !item->guard && !item->is_declaration && set_has(&item->defines, name))
                cell_note(composed->build->cell,
                          "-D%s loses to the #define at %s:%d. Put that between #ifndef %s and "
                          "#endif to make it a default.",
                          flag->value, item->cell.text, item->line, name);
        }
        free(name);
    }
}

void surprises_note_run(const struct composed *composed)
{
    if (composed->build->failure || composed->build->options->compile_only)
        return;
    if (!composed->build->options->is_test) {
        note_lost_values(composed);
        note_hidden_variables(composed);
    }
    note_overruled_flags(composed);
    SET_FOREACH(&composed->early, name)
        cell_note(composed->build->cell,
                  "%s is made before the statements above it have run, because a function or a "
                  "type of this cell uses it. To keep the order, pass it as an argument.",
                  name);
}

/* Compilers have other words for a missing type, and linkers for a missing body. */
static bool is_missed(const char *messages, const char *name)
{
    static const char *const sayings[] = {"'%s' does not name a type", "'%s' has not been declared",
                                          "%s is not a template", "undefined reference to '%s(",
                                          "undefined reference to `%s("};
    bool is = diagnostics_say_undefined(messages, name);

    for (size_t i = 0; i < COUNT_OF(sayings) && !is; i++) {
        char *saying = xasprintf(sayings[i], name);

        is = strstr(messages, saying) != NULL;
        free(saying);
    }
    return is;
}

static bool name_missed_in(const struct items *program, struct cell *cell, struct set *settled)
{
    struct buf *text = &cell->outcome->text;
    bool any = false;

    for (size_t i = 0; i < program->count; i++) {
        const struct item *item = &program->items[i];

        if (!item->is_of_program || item->is_declaration || text_equal(item->cell_id, cell->id))
            continue;
        SET_FOREACH(&item->defines, name) {
            if (!is_missed(buf_text(text), name) || !set_add(settled, name))
                continue;
            buf_addf(text, "%s is defined at %s:%d, but that cell has a main.\n", name,
                     item->cell.text, item->line);
            any = true;
        }
    }
    return any;
}

static void explain_programs(const struct composed *composed)
{
    struct cell *cell = composed->build->cell;
    const struct programs *programs = &cell->notebook->answers.programs;
    struct items own = split_items(composed->code, cell->name, &(struct surroundings){0});
    struct buf *text = &cell->outcome->text;
    struct set settled = {0};
    bool any = false;

    for (size_t i = 0; i < own.count; i++)
        if (!own.items[i].is_declaration)
            set_add_all(&settled, &own.items[i].defines);
    answers_read(&cell->notebook->answers);
    for (size_t i = programs->count; i-- > 0;)
        any |= name_missed_in(&programs->items[i], cell, &settled);
    if (any)
        buf_adds(text, "A cell with a main is a whole program, and leaves nothing for later cells. "
                       "Move what they need to a cell with no main, and run that.\n");
    set_release(&settled);
    items_release(&own);
}

/* Such as those of %%writefile. */
static void explain_files(struct cell *cell)
{
    struct buf *text = &cell->outcome->text;
    struct strv paths = STRV_INIT;

    folder_glob(".", "*.{cu,cuh,c,cpp,h,hpp}", &paths);
    for (size_t i = 0; i < paths.count && i < MOST_FILES_SEARCHED; i++) {
        const char *file = path_name(paths.items[i]);
        struct buf code = BUF_INIT;
        struct set missed = {0};

        file_read(paths.items[i], &code);

        struct items items =
            split_items((struct cursor){buf_text(&code), 1}, cell->name, &(struct surroundings){0});
        for (size_t j = 0; j < items.count; j++)
            SET_FOREACH(&items.items[j].defines, name)
                if (items.items[j].kind >= ITEM_MACRO && !items.items[j].is_declaration &&
                    is_missed(buf_text(text), name) && set_add(&missed, name))
                    buf_addf(text,
                             "%s is defined in the file %s, which a test sees only with "
                             "#include \"%s\".\n",
                             name, file, file);
        items_release(&items);
        set_release(&missed);
        buf_release(&code);
    }
    strv_release(&paths);
}

static void explain_in_test(const struct composed *composed)
{
    struct cell *cell = composed->build->cell;
    struct buf *text = &cell->outcome->text;

    explain_files(cell);
    SET_FOREACH(&cell->notebook->answers.refused, name)
        if (text_has_word(buf_text(text), name))
            buf_addf(text,
                     "A test relies on the usual %s, so it leaves out the notebook's own. "
                     "Give that another name.\n",
                     name);
    SET_FOREACH(&composed->known->lost, name)
        if (diagnostics_say_undefined(buf_text(text), name))
            buf_addf(text,
                     "%s was a local variable of an earlier cell. A test is a fresh process, "
                     "also in a live notebook, so it sees only definitions.\n",
                     name);
}

void surprises_explain_undeclared(const struct composed *composed)
{
    struct cell *cell = composed->build->cell;
    struct buf *text = &cell->outcome->text;

    if (composed->build->failure != FAILURE_COMPILE)
        return;
    for (size_t i = 0; i < composed->items.count; i++) {
        const struct item *item = &composed->items.items[i];

        SET_FOREACH(&item->defines, name)
            if (item->is_held_in_main && diagnostics_say_undefined(buf_text(text), name))
                buf_addf(
                    text,
                    "%s may depend on the statements above it, so it is a local variable, which "
                    "no function can see. Define it above them%s.\n",
                    name, item->is_read_only ? "" : ", and assign to it here");
    }
    if (composed->build->options->is_test) {
        explain_in_test(composed);
        return;
    }
    explain_programs(composed);
    SET_FOREACH(&cell->notebook->definitions.lost, name)
        if (diagnostics_say_undefined(buf_text(text), name))
            buf_addf(text, "%s was a local variable of an earlier cell%s.\n", name,
                     composed->live
                         ? ", which ran as a process of its own. Set it up again in this cell"
                         : ". Each cell runs as a fresh process, so only definitions carry over: "
                           "set it up again in this cell, or keep variables with %live on and "
                           "run that cell again");
}

void surprises_note_swept(const struct composed *composed)
{
    const struct sweep_grid *grid = &composed->build->options->sweep;

    for (const struct grid_axis *axis = grid->axes; axis && axis < grid->axes + grid->count;
         axis++) {
        struct substitution found = substitution_foresee(composed->source, axis->name);
        bool is_needed = false;

        for (size_t i = 0; i < composed->items.count; i++)
            is_needed |= composed->items.items[i].place != PLACE_MAIN &&
                         set_has(&composed->items.items[i].names.uses, axis->name);
        if (is_needed && !found.macros && !found.declarations)
            cell_note(
                composed->build->cell,
                "outside this sweep %s has no value. For later cells to use these definitions, "
                "put #define %s %s above them.",
                axis->name, axis->name, axis->values.items[0]);
    }
}
