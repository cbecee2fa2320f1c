/* Gathers the definitions that a test sees. Builds nothing. */
#include "notebook/state/answers.h"

#include "base/text.h"
#include "source/compose/order.h"
#include "source/compose/snippet.h"
#include "source/compose/split.h"
#include "source/compose/unfinished.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_UNREAD = 64, MOST_UNREAD_BYTES = 1 << 20 };

struct unread_cell {
    char *code;
    int line;
    struct cell_name name;
    char *id;
    bool failed_to_build, has_borrowed;
};

void answers_add(struct answers *answers, struct cursor code, struct cell_name cell,
                 const char *cell_id, bool failed_to_build)
{
    if (answers->unread_count >= MOST_UNREAD || answers->unread_bytes >= MOST_UNREAD_BYTES)
        answers_read(answers);
    *APPEND(answers->unread, answers->unread_count) =
        (struct unread_cell){xstrdup(code.at),
                             code.line,
                             cell,
                             cell_id && *cell_id ? xstrdup(cell_id) : NULL,
                             failed_to_build,
                             answers->has_borrowed};
    answers->unread_bytes += strlen(code.at);
}

/* Left open, it would swallow what follows, and so break tests that have no use for it. */
static void close_if_unfinished(struct item *item)
{
    struct buf error = BUF_INIT;

    if (item->kind > ITEM_MACRO && unfinished_find((struct cursor){item->text, item->line},
                                                   &(struct items){item, 1}, &error)) {
        xreplace(&item->text, "#error this definition is not finished");
        xreplace(&item->text_at_file_scope, NULL);
    }
    buf_release(&error);
}

static bool is_reserved(struct answers *answers, const struct item *item)
{
    SET_FOREACH(&item->defines, name) {
        if (item->owner || item->kind == ITEM_INCLUDE || !text_is_among(name, ANSWERS_RESERVED))
            continue;
        if (!text_equal(name, "main"))
            set_add(&answers->refused, name);
        return true;
    }
    return false;
}

static enum cell_role place_items(struct answers *answers, struct items *items)
{
    struct set unused = {0};
    bool is_snippet = snippet_place(items, &answers->read.current, &unused);

    set_release(&unused);
    return is_snippet ? ROLE_SNIPPET : ROLE_DEFINITIONS;
}

static bool is_from(const struct items *program, const struct unread_cell *cell)
{
    for (size_t i = 0; i < program->count; i++)
        if (program->items[i].is_of_program)
            return text_equal(program->items[i].cell_id, cell->id) ||
                   text_equal(program->items[i].cell.text, cell->name.text);
    return true;
}

static void drop_last_run(struct programs *programs, const struct unread_cell *cell)
{
    size_t kept = 0;

    for (size_t i = 0; i < programs->count; i++) {
        if (is_from(&programs->items[i], cell))
            items_release(&programs->items[i]);
        else
            programs->items[kept++] = programs->items[i];
    }
    programs->count = kept;
}

/* Most programs are only a main and a library's headers. */
static bool offers_anything(const struct items *program)
{
    for (const struct item *item = program->items; item && item < program->items + program->count;
         item++)
        if (item->place != PLACE_MAIN &&
            (item->kind > ITEM_USING || item_has_unknown_header(item) ||
             item->included.paths.count))
            return true;
    return false;
}

/* With copies of the remembered definitions that it saw, which later cells cannot change. */
static void keep_program(struct answers *answers, struct lineup *lineup, struct items *known)
{
    struct items program = {0};

    order_arrange(lineup, known);
    for (size_t i = 0; i < lineup->count; i++)
        *APPEND(program.items, program.count) = item_copy(lineup->entries[i].item);
    *APPEND(answers->programs.items, answers->programs.count) = program;
    order_release(lineup);
}

static void read_cell(struct answers *answers, const struct unread_cell *cell)
{
    bool is_program = split_has_main(cell->code);
    struct items *known = is_program && !cell->has_borrowed && !cell->failed_to_build
                              ? &(struct items){0}
                              : &answers->read.current;
    struct flags no_flags = {0};
    struct header_finder headers = definitions_header_finder(&no_flags);
    struct items items = split_items((struct cursor){cell->code, cell->line}, cell->name,
                                     &(struct surroundings){known, cell->id, &headers, NULL});
    /* No compiler will say that two of them clash, so all that may be a new form counts as one. */
    struct lineup lineup = {&items, cell->id,
                            is_program ? ROLE_PROGRAM : place_items(answers, &items),
                            .is_loose = true};

    answers->turns++;
    for (size_t i = 0; i < items.count; i++) {
        struct item *item = &items.items[i];

        if (item->place == PLACE_MAIN)
            set_add_all(&answers->read.lost, &item->defines);
        if (item->kind <= ITEM_ASSERTION || is_reserved(answers, item))
            item->place = PLACE_MAIN;
        if (cell->failed_to_build)
            close_if_unfinished(item);
        item->turn = answers->turns;
        item->is_of_program = is_program;
        item->contained = ANSWERS_RESERVED;
    }
    drop_last_run(&answers->programs, cell);
    if (is_program && offers_anything(&items))
        keep_program(answers, &lineup, known);
    /* A program only takes away what its cell defined when it had no main. */
    if (is_program)
        items_release(&items);
    order_arrange(&lineup, &answers->read.current);
    definitions_remember(&answers->read, &lineup);
    order_release(&lineup);
    items_release(&items);
}

static void drop_unread(struct answers *answers)
{
    for (size_t i = 0; i < answers->unread_count; i++) {
        free(answers->unread[i].code);
        free(answers->unread[i].id);
    }
    free(answers->unread);
    answers->unread = NULL;
    answers->unread_count = answers->unread_bytes = 0;
}

struct definitions *answers_read(struct answers *answers)
{
    for (size_t i = 0; i < answers->unread_count; i++)
        read_cell(answers, &answers->unread[i]);
    drop_unread(answers);
    return &answers->read;
}

/* The remembered definitions, then each program, then NULL. */
static struct items *list_at(struct answers *answers, size_t number)
{
    if (number > answers->programs.count)
        return NULL;
    return number ? &answers->programs.items[number - 1] : &answers_read(answers)->current;
}

void answers_add_includes(struct answers *answers, struct buf *text)
{
    const struct items *items;

    for (size_t number = 0; (items = list_at(answers, number)); number++)
        for (size_t i = 0; i < items->count; i++)
            if (items->items[i].kind == ITEM_INCLUDE)
                buf_addf(text, "%s\n", items->items[i].text);
}

bool answers_have(struct answers *answers, const char *name)
{
    const struct items *items;

    for (size_t number = 0; (items = list_at(answers, number)); number++)
        for (size_t i = 0; i < items->count; i++)
            if (definitions_go_by(&items->items[i], name))
                return true;
    return false;
}

void answers_forget(struct answers *answers, const char *name)
{
    definitions_forget(answers_read(answers), name);
    for (size_t i = 0; i < answers->programs.count; i++)
        definitions_forget_in(&answers->programs.items[i], name);
}

bool answers_come_from(const struct answers *answers, const char *cell_name)
{
    for (size_t i = 0; i < answers->unread_count; i++)
        if (text_equal(answers->unread[i].name.text, cell_name))
            return true;
    for (size_t i = 0; i < answers->programs.count; i++)
        if (definitions_come_from(&(struct definitions){.current = answers->programs.items[i]},
                                  cell_name))
            return true;
    return definitions_come_from(&answers->read, cell_name);
}

void answers_release(struct answers *answers)
{
    drop_unread(answers);
    definitions_release(&answers->read);
    for (size_t i = 0; i < answers->programs.count; i++)
        items_release(&answers->programs.items[i]);
    free(answers->programs.items);
    answers->programs = (struct programs){0};
    set_release(&answers->refused);
}
