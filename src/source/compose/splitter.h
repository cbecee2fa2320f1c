/* The state of splitting one text, and the making of an item. Private to the split files. */
#ifndef SOURCE_COMPOSE_SPLITTER_H
#define SOURCE_COMPOSE_SPLITTER_H

#include "source/cell/steps.h"
#include "source/compose/own_headers.h"
#include "source/cxx/aliases.h"
#include "source/cxx/macros.h"

/* What the code so far, remembered code included, has defined. */
struct vocabulary {
    struct macros macros;
    struct aliases aliases;
    struct set types, alias_templates;
};

enum { DEEPEST_NESTING = 64 };

struct splitter {
    /* For the parts of the grammar that hold items themselves. */
    void (*split_range)(struct splitter *splitter, size_t at, size_t end);
    const struct syntax *syntax;
    struct cursor code;
    struct cell_name cell;
    const struct header_finder *headers; /* NULL if none is to be read */
    struct vocabulary *vocabulary;
    struct items *found;
    size_t *finished; /* how many of them have been learnt from */
    /* As an item that is found now has them. */
    const char *scope, *qualifier, *guard, *condition;
    int depth;
};

int splitter_line_of(const struct splitter *splitter, size_t at);

/* Of the tokens [start, end). It lasts until the next is added. */
struct item *splitter_add(struct splitter *splitter, enum item_kind kind, size_t start, size_t end);
struct item *splitter_add_without_names(struct splitter *splitter, enum item_kind kind,
                                        size_t start, size_t end);
void splitter_define(struct item *item, const struct token *name);

/* The items of a text that stands for some of the cell's: a header's, or a macro's expansion. */
struct items splitter_aside(const struct splitter *splitter, const char *text);
/* The item keeps its text and its place, and is from now on what its parts are. */
void splitter_adopt(struct item *item, struct items *parts);

void vocabulary_learn(struct vocabulary *vocabulary, const struct item *item);
void vocabulary_release(struct vocabulary *vocabulary);

#endif
