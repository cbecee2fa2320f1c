/* The variables of a live notebook, as far as writing a later cell's source needs them. */
#ifndef SOURCE_LIVE_VARIABLE_H
#define SOURCE_LIVE_VARIABLE_H

#include "base/set.h"
#include "base/strv.h"
#include "source/cell/cell_name.h"

enum variable_place {
    VARIABLE_LOCAL,  /* of a snippet */
    VARIABLE_GLOBAL, /* of a remembered item */
    VARIABLE_DEVICE, /* likewise; it is not bound, since each module has a copy */
};

struct variable {
    enum variable_place place;
    char *name, *qualifier;
    size_t item_serial; /* unless it is local */
    struct cell_name cell;
    int line;

    long identity; /* stays when a replay makes it anew */
    long number;   /* by which the process knows it */
    bool is_lost;

    char *type;    /* of its elements, if it has extents; NULL until it has been made */
    char *extents; /* such as "[3][4]", or "" */
    size_t size;
    bool is_reference, is_plain;
    bool is_handle;  /* its bytes mean something only in this process */
    struct set uses; /* the names that spelling its type takes */

    /* For a type that cannot be spelled: statements that declare it again, and their names. */
    char *declaration;
    struct set declaration_uses;

    struct set type_names; /* those in its declaration that bear on its layout */
    char *stamp;           /* of a device variable, as the process knows it */
    json_t *layout;        /* from each name that its layout depends on to what that meant */
    json_t *code;          /* if it can hold code: from each definition's key to its fingerprint */
};

/* A zeroed list is empty. The oldest come first. */
struct variables {
    struct variable *items;
    size_t count;
};

/* What the live process has, as the kernel knows it. A zeroed value is a process with nothing. */
struct live_contents {
    struct variables variables;
    json_t *homes; /* from the key of each function that is loaded to its fingerprint */
};

/* From what jc_live.h has the compiler say: "... [with jc_any = TYPE]". */
void variable_set_type(struct variable *variable, const char *pretty_function);

/* False for a lambda's type and the like. */
bool variable_has_spelled_type(const struct variable *variable);

/* With its qualifier. To be freed. */
char *variable_title(const struct variable *variable);

void variable_release(struct variable *variable);

/* NULL if there is none. */
struct variable *variables_find_local(const struct variables *variables, const char *name);
struct variable *variables_find_of_item(const struct variables *variables, size_t item_serial,
                                        const char *name);

/* Appends it to the list, and leaves it empty. */
struct variable *variables_take(struct variables *variables, struct variable *variable);
void variables_remove(struct variables *variables, struct variable *variable);
void variables_release(struct variables *variables);

#endif
