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
    bool failed_to_build;
};

void answers_add(struct answers *answers, struct cursor code, struct cell_name cell,
                 const char *cell_id, bool failed_to_build)
{
    if (answers->unread_count >= MOST_UNREAD || answers->unread_bytes >= MOST_UNREAD_BYTES)
        answers_read(answers);
    *APPEND(answers->unread, answers->unread_count) =
        (struct unread_cell){xstrdup(code.at), code.line, cell,
                             cell_id && *cell_id ? xstrdup(cell_id) : NULL, failed_to_build};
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

static enum cell_role place_items(struct answers *answers, const char *code, struct items *items)
{
    struct set unused = {0};
    enum cell_role role = split_has_main(code) ? ROLE_PROGRAM
                          : snippet_place(items, &answers->read.current, &unused)
                              ? ROLE_SNIPPET
                              : ROLE_DEFINITIONS;

    set_release(&unused);
    return role;
}

static void read_cell(struct answers *answers, const struct unread_cell *cell)
{
    struct items *known = &answers->read.current;
    struct flags no_flags = {0};
    struct header_finder headers = definitions_header_finder(&no_flags);
    struct items items = split_items((struct cursor){cell->code, cell->line}, cell->name,
                                     &(struct surroundings){known, cell->id, &headers});
    /* No compiler will say that two of them clash, so all that may be a new form counts as one. */
    struct lineup lineup = {&items, cell->id, place_items(answers, cell->code, &items),
                            .is_loose = true};

    for (size_t i = 0; i < items.count; i++) {
        struct item *item = &items.items[i];

        if (item->place == PLACE_MAIN)
            set_add_all(&answers->read.lost, &item->defines);
        if (item->kind <= ITEM_ASSERTION || is_reserved(answers, item))
            item->place = PLACE_MAIN;
        if (cell->failed_to_build)
            close_if_unfinished(item);
        item->is_answer = true;
        item->is_of_program = lineup.role == ROLE_PROGRAM;
        item->contained = ANSWERS_RESERVED;
    }
    order_arrange(&lineup, known);
    /* A directive that takes the place of another cell's serves that cell too. */
    for (size_t i = 0; i < lineup.replaced_count; i++)
        if (lineup.replaced[i].newer->kind <= ITEM_USING)
            lineup.replaced[i].newer->is_of_program = false;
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

bool answers_come_from(const struct answers *answers, const char *cell_name)
{
    for (size_t i = 0; i < answers->unread_count; i++)
        if (text_equal(answers->unread[i].name.text, cell_name))
            return true;
    return definitions_come_from(&answers->read, cell_name);
}

void answers_release(struct answers *answers)
{
    drop_unread(answers);
    definitions_release(&answers->read);
    set_release(&answers->refused);
}
