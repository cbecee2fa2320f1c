/* The definitions that go into one source, while it is composed. Private to compose.c. */
#ifndef SOURCE_COMPOSE_SELECTION_H
#define SOURCE_COMPOSE_SELECTION_H

#include "base/multimap.h"
#include "source/compose/composition.h"

struct node {
    const struct item *item;
    const struct node *next_include; /* the next that its cell has, for a remembered one */
    size_t run;                      /* the same for neighbours from one cell */
    size_t passed; /* in a cell's first node: how many of that cell's nodes have had their turn */
    bool is_own;   /* from the cell itself */
    bool is_hidden;
    bool is_chosen;
    bool is_visited;
    bool is_written;
};

struct selection {
    struct composition *composition;
    struct node *nodes; /* the remembered, then the cell's own */
    size_t count, known_count;
    struct item main;   /* stands for a snippet's body */
    struct set uses;    /* of everything chosen */
    struct set defined; /* likewise */
    struct set cells;   /* that something was chosen from */
    struct set macros;  /* remembered ones that have been written */
    struct buf text;

    /* These keep the work in proportion to the number of nodes. */
    struct multimap by_name; /* without the hidden */
    struct multimap by_cell; /* the cell's own are under "" */
    struct positions pasted;
    struct set scope_words;
    struct set own_types;
    struct set own_clashes; /* what the cell defines, and a remembered macro too */
};

/* Fills a selection of which only `composition` is set, and marks the nodes that are needed. */
void selection_choose(struct selection *selection);
void selection_release(struct selection *selection);

/* Its key in `by_cell`. */
const char *selection_cell_of(const struct node *node);
bool selection_is_same_cell(const struct node *node, const struct node *other);
bool selection_provides(const struct item *item, const struct set *uses);

#endif
