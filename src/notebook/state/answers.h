/*
 * What a test sees: the definitions of all cells of code, with each program's apart. Cells that
 * failed count too, or an older function of the same name would be graded in place of a broken
 * answer.
 */
#ifndef NOTEBOOK_STATE_ANSWERS_H
#define NOTEBOOK_STATE_ANSWERS_H

#include "notebook/state/definitions.h"
#include "source/cell/steps.h"

/* Tests rely on these, so no other cell gives them a meaning there. */
#define ANSWERS_RESERVED "main assert __assert_fail NDEBUG nb_check abort exit"

/* A zeroed value has none. Cells wait unread until they are asked for, since most never are. */
struct answers {
    struct unread_cell *unread;
    size_t unread_count, unread_bytes;
    bool has_borrowed;       /* the program that is running was built with remembered code */
    size_t turns;            /* how many cells have been read */
    struct definitions read; /* of the cells with no main */
    struct programs programs;
    struct set refused; /* the reserved names that cells have defined, apart from main */
};

/* `cell_id` may be NULL. What that cell defined before is replaced. */
void answers_add(struct answers *answers, struct cursor code, struct cell_name cell,
                 const char *cell_id, bool failed_to_build);
struct definitions *answers_read(struct answers *answers);
/* Appends each #include of every cell, on a line of its own. */
void answers_add_includes(struct answers *answers, struct buf *text);
/* These two take the name as definitions_go_by() does. */
bool answers_have(struct answers *answers, const char *name);
void answers_forget(struct answers *answers, const char *name);

/* Whether any of them was written in the cell of this name. */
bool answers_come_from(const struct answers *answers, const char *cell_name);
void answers_release(struct answers *answers);

#endif
