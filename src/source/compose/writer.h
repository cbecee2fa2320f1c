/* Writes items one after another, each under its own line numbers and the macros meant for it. */
#ifndef SOURCE_COMPOSE_WRITER_H
#define SOURCE_COMPOSE_WRITER_H

#include "base/buf.h"
#include "source/compose/items.h"

/* A zeroed value has written nothing. */
struct writer {
    struct buf text;
    const struct item **steps; /* the macros' directives so far */
    size_t step_count;
    json_t *last_step; /* from each macro's name to its place among those */
    json_t *included;  /* from each include so far to how many steps there were then */
    struct set macros; /* those that are defined */
};

void writer_mark_line(struct writer *writer, const struct item *item, int line);
void writer_add(struct writer *writer, const struct item *item, bool is_in_main);
/* Text of our own, which no macro of the user's reaches. */
void writer_add_ours(struct writer *writer, const char *text);
/* A library's header, included on behalf of `item`. */
void writer_add_implied(struct writer *writer, const char *header, const struct item *item);

/* The last directive that was written for this macro, or NULL. */
const struct item *writer_step_of(const struct writer *writer, const char *macro);
/* Goes back to an earlier step, or to none, after `#pragma pop_macro` has. */
void writer_note_step(struct writer *writer, const char *macro, const struct item *step);

void writer_release(struct writer *writer);

#endif
