/* The magics that show, drop and save what a notebook remembers. */
#include "notebook/magics/remembered.h"

#include "base/files.h"
#include "notebook/live/listing.h"
#include "notebook/live/losses.h"
#include "notebook/live/process.h"
#include "notebook/magics/files.h"
#include "source/cell/file_kind.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_live_variable(const struct variables *variables, const struct item *item)
{
    return item->kind == ITEM_VARIABLE && item->serial &&
           variables_find_of_item(variables, item->serial, set_next(&item->defines, NULL));
}

/* An include may come twice, and a definition once in each branch of an #if. */
static void add_row(const struct item *item, struct set *listed, struct buf *table)
{
    struct buf title = BUF_INIT;

    definitions_add_title(item, &title);

    char *key = xasprintf("%s %s", buf_text(&title), item->guard ? item->cell.text : "");
    if ((item->kind != ITEM_INCLUDE && !item->guard) || set_add(listed, key))
        buf_addf(table, LISTING_ROW, definitions_kind_of(item), buf_text(&title), item->cell.text,
                 item->line);
    free(key);
    buf_release(&title);
}

bool magic_who(struct cell *cell, const struct magic_call *call)
{
    const struct items *all = &cell->notebook->definitions.current;
    const struct variables *variables = &cell->notebook->live.contents.variables;
    struct buf table = BUF_INIT;
    struct set listed = {0};

    (void)call;
    for (const struct item *item = all->items; item && item < all->items + all->count; item++)
        if (definitions_kind_of(item) && !is_live_variable(variables, item))
            add_row(item, &listed, &table);
    listing_add_variables(cell, &table);
    cell_say(cell, "%s", table.length ? table.data : "Nothing is defined.");
    if (cell->may_run_python && cell->notebook->python.guest)
        cell_note(cell, "that is the C++ side. %%whos lists Python's variables.");
    set_release(&listed);
    buf_release(&table);
    return true;
}

static bool is_defined(struct cell *cell, const char *name)
{
    const struct items *all = &cell->notebook->definitions.current;
    const struct variables *variables = &cell->notebook->live.contents.variables;
    struct nearest nearest = {.typed = name};

    if (variables_find_local(variables, name) || answers_have(&cell->notebook->answers, name))
        return true;
    for (size_t i = 0; i < variables->count; i++)
        nearest_offer(&nearest, variables->items[i].name);
    for (size_t i = 0; i < all->count; i++) {
        if (definitions_go_by(&all->items[i], name))
            return true;
        SET_FOREACH(&all->items[i].defines, candidate)
            nearest_offer(&nearest, candidate);
    }
    if (nearest_is_close(&nearest))
        return cell_usage_error(cell, "%.100s is not defined. Did you mean %s?", name,
                                nearest.best);
    return cell_usage_error(cell, "%.100s is not defined. %%who lists what is.", name);
}

/* Blanks and commas divide them, except among a function's parameters. */
static void list_names(const struct strv *words, struct strv *names)
{
    struct buf line = BUF_INIT, divided = BUF_INIT;
    int depth = 0;

    strv_join(words, " ", &line);
    for (const char *at = buf_text(&line); *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (!depth && *at == ',')
            buf_addc(&divided, ' ');
        else if (!depth || *at != ' ')
            buf_addc(&divided, *at);
    }
    buf_replace(&divided, ") const", ")const");
    strv_split(names, buf_text(&divided), " ");
    buf_release(&divided);
    buf_release(&line);
}

static void forget(struct cell *cell, const char *name)
{
    struct live *live = &cell->notebook->live;
    struct strv destroyed = STRV_INIT;

    for (size_t i = live->contents.variables.count; i-- > 0;) {
        struct variable *variable = &live->contents.variables.items[i];
        char *title = variable_title(variable);

        if (text_equal(variable->name, name) || text_equal(title, name)) {
            process_add_destruction(variable, &destroyed);
            live_drop_variable(live, variable, NULL);
        }
        free(title);
    }
    if (destroyed.count) {
        json_t *news = process_do(cell, "destroy", &destroyed);

        losses_settle(cell, news);
        json_decref(news);
    }
    definitions_forget(&cell->notebook->definitions, name);
    answers_forget(&cell->notebook->answers, name);
    live_drop_orphans(live, &cell->notebook->definitions.current);
}

bool magic_forget(struct cell *cell, const struct magic_call *call)
{
    struct strv names = STRV_INIT;
    bool ok = true;

    list_names(&call->words, &names);
    if (!names.count)
        ok = cell_usage_error(cell, "Name what to forget: %%forget NAME... %%reset forgets all.");
    for (size_t i = 0; ok && i < names.count; i++)
        ok = is_defined(cell, names.items[i]);
    for (size_t i = 0; ok && i < names.count; i++)
        forget(cell, names.items[i]);
    strv_release(&names);
    return ok;
}

/* IPython's -f, which skips a question that is never asked here, is accepted. */
bool magic_reset(struct cell *cell, const struct magic_call *call)
{
    if (call->words.count && !text_equal(call->words.items[0], "-f"))
        return cell_usage_error(cell, "%%reset forgets everything. For one name, use %%forget.");
    process_end(cell);
    definitions_release(&cell->notebook->definitions);
    answers_release(&cell->notebook->answers);
    return true;
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat left, right;

    return stat(path, &left) == 0 && stat(other, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

/* What a link leads to is what would be written. */
static bool check_name(struct cell *cell, const char *path)
{
    char *target = realpath(path, NULL);
    bool ok =
        (file_kind_is_code(path) && (!target || file_kind_is_code(target))) ||
        cell_usage_error(
            cell, "%s is not a source file, so it is not written. Choose a name that ends in .cu.",
            path);

    free(target);
    return ok;
}

static bool check_inputs(struct cell *cell, const char *path, const struct exported *exported)
{
    for (size_t i = 0; i < exported->inputs.count; i++)
        if (is_same_file(path, exported->inputs.items[i]))
            return cell_usage_error(
                cell,
                "The program is built from %s, so that is not overwritten. Choose another name.",
                path);
    return true;
}

static bool save(struct cell *cell, const char *path, const struct exported *exported)
{
    char *text =
        xasprintf("// Build with: %s\n\n%s", exported->command.data, buf_text(&exported->text));
    bool replaces = file_exists(path), ok = file_write(path, text, strlen(text));

    if (!ok)
        cell_usage_error(cell, "Cannot write %s: %s.", path, strerror(errno));
    free(text);
    for (size_t i = 0; ok && i < exported->changed.count; i++)
        cell_note(cell, "%s has changed since the program was built, and goes in as it is now.",
                  path_name(exported->changed.items[i]));
    for (size_t i = 0; ok && i < exported->missing.count; i++)
        cell_note(cell, "%s was not found here, so the file still includes it.",
                  exported->missing.items[i]);
    if (ok)
        cell_say(cell, "Wrote %s%s. Build with: %s", path,
                 replaces ? ", which replaces the file that was there" : "",
                 exported->command.data);
    return ok;
}

bool magic_export(struct cell *cell, const struct magic_call *call)
{
    const struct last_program *program = &cell->notebook->last_program;
    struct exported exported = {0};
    struct error err;

    if (!call->words.count)
        return cell_usage_error(cell, "Name the file to write: %%export FILE.cu");
    if (!program->source)
        return cell_usage_error(cell, "There is nothing to export until a program has been built.");
    if (program->live_variable)
        return cell_usage_error(
            cell,
            "The last cell takes %s from an earlier one, so it is no program "
            "by itself. Put their statements into one cell, run that, and export it.",
            program->live_variable);

    char *path = files_path_of(cell, &call->words, 0);
    bool ok = check_name(cell, path) &&
              (export_write(program, path_name(path), &exported, &err) ||
               cell_usage_error(cell, "%s", err.message)) &&
              check_inputs(cell, path, &exported) && save(cell, path, &exported);

    exported_release(&exported);
    free(path);
    return ok;
}
