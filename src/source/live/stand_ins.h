/* A lineup and its cell over again, in which items can be changed and the real ones stay whole. */
#ifndef SOURCE_LIVE_STAND_INS_H
#define SOURCE_LIVE_STAND_INS_H

#include "source/compose/lineup.h"

/* Must not move. A zeroed value can be released. */
struct stand_ins {
    struct lineup lineup; /* with the same positions */
    struct items cell;    /* these two, and then the real cell's */
    struct item *wishes;  /* has no text: what it uses is kept */
    struct item *opening; /* the first statement */

    struct item *copies;
    struct names *names;
    struct strv texts;
};

void stand_ins_begin(struct stand_ins *stand_ins, const struct lineup *lineup,
                     const struct items *cell);

/* The entry's copy, which shares all that it points to with the real item. */
struct item *stand_ins_copy(struct stand_ins *stand_ins, size_t position);

/* The same, as a plain item that uses only what is added to the returned names. */
struct names *stand_ins_simplify(struct stand_ins *stand_ins, size_t position);
/* Call it after adding to those. */
void stand_ins_take_names(struct stand_ins *stand_ins, size_t position);

/* For a copy or an item of the cell. Takes over `text`. */
void stand_ins_set_text(struct stand_ins *stand_ins, struct item *item, char *text);

void stand_ins_end(struct stand_ins *stand_ins);

#endif
