/* The ways in which a live cell's source writes a definition, other than as it stands. */
#ifndef SOURCE_LIVE_FORM_H
#define SOURCE_LIVE_FORM_H

#include "source/compose/reach.h"

struct form {
    bool can_link;    /* by its own text, another module's copy would do */
    bool has_statics; /* a host function whose body has some */
    size_t head_length;
    size_t static_at; /* one past where its specifier `static` starts; or 0 */
    size_t inline_at; /* one past where `inline` has to be added; or 0 */
};

struct form form_of(const struct item *item, const struct reach *reach);

/* What stands for a definition that is linked. To be freed. */
char *form_prototype(const struct item *item, const struct form *form);

/* With external linkage; and inline if it has statics, so that modules share them. To be freed. */
char *form_definition(const struct item *item, const struct form *form);

/* Of an item at file scope: it is a definition or an assertion, and no directive. */
bool form_can_name_variables(const struct item *item);

/* Whether it makes variables at file scope, which later modules can be given references to. */
bool form_is_global(const struct item *item);

/* Tells a function or a class from all others. To be freed. */
char *form_key(const struct item *item);

#endif
