/* The kernels and host functions among some items, as Python is to see them. */
#ifndef SOURCE_CALLABLE_CALLABLE_H
#define SOURCE_CALLABLE_CALLABLE_H

#include "source/compose/items.h"

struct callable {
    const struct item *item;
    const struct item *holder; /* the item itself, or the include that brings it */
    char *name;                /* with its namespaces */
    char *parameter_list;      /* without defaults, so that it can be part of a type */
    bool is_device_only;
    /*
     * "name", "kind" (kernel, function or device), "declaration", and:
     *   "parameters"  each with "name", "type" and perhaps "default"
     *   "template"    null, or each parameter's "name", "is_type" and "has_default"
     */
    json_t *description;
};

/* A zeroed list is empty. It only points to the items. */
struct callables {
    struct callable *items;
    size_t count;
};

/* Adds those of the item, and of the user's headers that it includes. */
void callables_add(struct callables *callables, const struct item *item);
/* Once all are added: drops members of classes, and prototypes of what is defined. */
void callables_settle(struct callables *callables, const struct set *classes);
void callables_release(struct callables *callables);

#endif
