/* Splits a cell's code into its top-level definitions and statements. */
#ifndef SOURCE_COMPOSE_ITEMS_H
#define SOURCE_COMPOSE_ITEMS_H

#include "source/cell/cell_name.h"
#include "source/cell/steps.h"
#include "source/cxx/names.h"

enum item_kind {
    ITEM_STATEMENT,
    ITEM_RESULT,    /* a last expression with no semicolon */
    ITEM_ASSERTION, /* matters where it is written, and is not worth remembering */
    ITEM_PRAGMA,    /* belongs with whatever else is taken from its cell */
    ITEM_INCLUDE,
    ITEM_USING,
    ITEM_MACRO,
    ITEM_TYPE,
    ITEM_VARIABLE,
    ITEM_CONSTANT,
    ITEM_DEVICE_VARIABLE,
    ITEM_FUNCTION,
    ITEM_KERNEL,
    ITEM_OPERATOR,
};

struct item {
    enum item_kind kind;
    struct cell_name cell;
    int line;
    char *text;
    char *scope;        /* the namespaces and linkage blocks to open around it, or "" */
    struct set defines; /* for an include, the header's name */
    struct names names;
    char *signature;     /* what tells it from others of its name; NULL if there can be none */
    char *owner;         /* the class, for a member that is defined outside it */
    bool is_declaration; /* a prototype or the like: it needs a definition elsewhere */
    bool is_pasted;      /* a macro defines it, under a name built from one of `defines` */
    bool is_specialisation;
    bool runs_code;     /* a variable whose initialiser calls something */
    bool outlives_main; /* a snippet's constant: written inside main, and still remembered */
    bool is_defining;   /* a macro whose use is a definition */
};

/* A zeroed list is empty. */
struct items {
    struct item *items;
    size_t count;
};

/* Never fails: what is not understood becomes a statement. `known` supplies earlier macros. */
struct items items_split(struct cursor code, struct cell_name cell, const struct items *known);

bool items_has_main(const char *code);

/* Whether `item` takes the place of `old`: the same name in the same scope, and no overload. */
bool item_replaces(const struct item *item, const struct item *old);

void item_release(struct item *item);
void items_release(struct items *items);

#endif
