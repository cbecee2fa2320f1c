/* The pieces of a cell's code: its top-level definitions and statements. */
#ifndef SOURCE_COMPOSE_ITEMS_H
#define SOURCE_COMPOSE_ITEMS_H

#include "base/hash.h"
#include "base/strv.h"
#include "source/cell/cell_name.h"
#include "source/cxx/effects.h"
#include "source/cxx/names.h"

enum item_kind {
    ITEM_STATEMENT,
    ITEM_RESULT,    /* a last expression with no semicolon */
    ITEM_ASSERTION, /* matters where it is written, and is not worth remembering */
    ITEM_PRAGMA,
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

/* Where an item of a snippet is written. */
enum item_place {
    PLACE_FILE,
    PLACE_MAIN,
    PLACE_MAIN_THEN_FILE, /* a constant, which later cells get at file scope */
    PLACE_BOTH,           /* a directive between statements */
};

/* What a macro's body lets it stand for. */
enum macro_form {
    MACRO_VALUE,
    MACRO_EMPTY,
    MACRO_PATH, /* it starts with a name, so it can follow a dot */
    MACRO_NAME, /* it is one name, so it can be declared too */
};

/* A zeroed list is empty. */
struct items {
    struct item *items;
    size_t count;
};

/* Each is what one cell with a main was built from, less that main. */
struct programs {
    struct items *items;
    size_t count;
};

/* The user's own headers that an item includes, as they were last read. */
struct included {
    struct strv paths;
    struct set found; /* which of the includes they are, spelled as in `struct names` */
    struct items parts;
    struct hash contents;
    bool is_cut_short; /* there was too much to read */
};

/* A remembered item was seen not to build. */
struct fault {
    char *error; /* NULL if it never was */
    struct hash circumstances;
    bool was_noted;
};

struct item {
    enum item_kind kind;
    enum item_place place;
    struct cell_name cell;
    char *cell_id; /* NULL if the client sends none */
    int line, last_line;
    char *text;
    char *text_at_file_scope; /* NULL if it is the same */

    char *scope;     /* the namespaces and linkage blocks to open around it, or "" */
    char *guard;     /* the macro that says whether its branch of an #if is taken, or NULL */
    char *condition; /* the directives that lead to that branch, or NULL */

    /* What it is. */
    struct set defines;    /* for an include, the header's name */
    char *qualifier;       /* its namespaces and classes, each followed by ::, or "" */
    char *owner;           /* the last of them, if the item is written outside it; or NULL */
    char *signature;       /* what tells it from others of its name; NULL if there can be none */
    char *plain_signature; /* with aliases of types written out; NULL unless it is a function */
    char *switch_type;     /* a template's return type, if that can switch it off; or NULL */
    enum macro_form macro_form;

    /* What it has to do with others. */
    struct names names;  /* those of its headers too */
    struct set provides; /* further names that exist through it */
    struct set operands; /* the words of its parameters' types, or of its template arguments */
    struct effects effects;
    struct included included;

    bool is_declaration; /* a prototype or the like; for a macro, an #undef */
    bool is_template, is_specialisation, is_guide;
    bool is_class;          /* or an enum: no other name for a type that exists anyway */
    bool converts;          /* a class that can be made from a value without being named */
    bool is_scalar;         /* a variable that a function can change only through a reference */
    bool has_defaults;      /* for its parameters */
    bool takes_arguments;   /* a macro */
    bool is_branch;         /* the #if, #else and #endif that define guards */
    bool is_default;        /* a macro that is defined only if it is not yet */
    bool is_opaque;         /* it may matter where none of its names is spelled */
    bool starts_itself;     /* a class with a static member that is made before main */
    bool runs_code;         /* a variable whose initialiser calls something */
    bool is_read_only;      /* a const variable, which is a constant if that call is harmless */
    bool needs_file_scope;  /* a variable that cannot stand in a function */
    bool has_shared_member; /* a class with a static member that can change */
    bool needs_function;    /* a variable that cannot stand at file scope */
    bool is_held_in_main;   /* though something outside main uses it */
    bool lacks_semicolon;

    /* Among what tests see. */
    size_t turn;        /* greater for a cell that ran later */
    bool is_of_program; /* its cell has a main */

    /* Optional and static: words whose meaning its directives and headers may change only for it.
     */
    const char *contained;
    struct items shadowed; /* replaced by it from other cells, and back if its own drops it */
    struct fault fault;

    /* In a live notebook. */
    size_t serial; /* tells it from the same text when that is run again; 0 until it is needed */
    struct set borrows; /* the snippets' variables that it names from outside main */
};

bool item_is_variable(const struct item *item);
/* Whether it changes the code after it without being named there. */
bool item_is_ambient(const struct item *item);

/* Whether it includes a library of which we do not know what it asks of the code around it. */
bool item_has_unknown_header(const struct item *item);

size_t items_count_statements(const struct items *items);
/* Appends one with no text. */
struct item *items_add_blank(struct items *items, enum item_kind kind, struct cell_name cell,
                             int line);
/* Appends it to the list, and leaves it empty. */
void items_take(struct items *items, struct item *item);

/* Without what it has shadowed, and without its fault. */
struct item item_copy(const struct item *item);

void included_release(struct included *included);
void item_release(struct item *item);
void items_release(struct items *items);

#endif
