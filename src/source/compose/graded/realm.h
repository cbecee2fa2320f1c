/* Code that has one set of names: the remembered definitions, one program, or the test. */
#ifndef SOURCE_COMPOSE_GRADED_REALM_H
#define SOURCE_COMPOSE_GRADED_REALM_H

#include "base/multimap.h"
#include "source/compose/selection.h"

/* What the test has to do with one item. */
struct part {
    bool is_draft; /* an older overload, which counts as not there */
    bool is_sure;  /* the test names it, directly or not */
    bool is_kept;
    const struct item
        *rival; /* a newer one of another realm, which one file cannot hold beside it */
};

struct realm {
    const struct items *items;
    struct part *parts;            /* for each item */
    bool *is_wanted;               /* likewise */
    struct multimap by_name;       /* the items that make up what a name of file scope means */
    struct multimap by_inner_name; /* the same for the names in its namespaces */
    struct multimap by_macro;
    struct set own_namespaces; /* those that it cannot share, since a member differs elsewhere */
    json_t *meanings;          /* those that were asked for so far */
    struct set lent;           /* the names that the test takes from here */
    struct set lent_macros;
};

/* It borrows the items. */
void realm_begin(struct realm *realm, const struct items *items);
/* Once the drafts are known. An operator that is among the `disputed` counts as part of its class.
 */
void realm_index(struct realm *realm, const struct set *disputed);
void realm_release(struct realm *realm);

/*
 * A hash of the name's definitions and of all that they use, so that realms share what they have in
 * common. It is "" if the name cannot be marked, being a library's or a header's.
 */
const char *realm_meaning_of(struct realm *realm, const char *name);
/* The same for one item. */
struct hash realm_identity_of(const struct realm *realm, size_t position);
/* Sets `is_seen` for the macros that this one is made of, and for itself. */
void realm_follow_macro(const struct realm *realm, const char *name, bool *is_seen);

/* Sets `is_kept` for all that the wanted items need. */
void realm_select(struct realm *realm, const struct selection *like, enum cell_role role);

/* The names of file scope that it defines. For an item in a namespace, that is the namespace. */
void realm_list_names(const struct item *item, struct set *names);
bool realm_is_in_namespace(const struct item *item);
/* Whether it is found through a class or a template: an operator, a member, a specialisation. */
bool realm_is_attached(const struct item *item);
/* The words that may name that class or template. */
void realm_list_subjects(const struct item *item, struct set *words);
/* Appends what is equal for two attached items that would clash. */
void realm_add_shape(const struct item *item, struct buf *out);

#endif
