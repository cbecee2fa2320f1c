/* Lists of variables, and the tidying of their types' names. */
#include "source/live/variable.h"

#include "base/alloc.h"
#include "base/buf.h"
#include "base/text.h"
#include "source/cxx/type_name.h"

#include <stdlib.h>
#include <string.h>

void variable_set_type(struct variable *variable, const char *pretty_function)
{
    const char *at = strstr(pretty_function, " = "), *end = strrchr(pretty_function, ']');
    struct buf type = BUF_INIT;

    if (at && end > at + strlen(" = "))
        type_name_add_plain(&type, at + strlen(" = "), (size_t)(end - at) - strlen(" = "));
    /* An event has no room for the longest of names. */
    buf_adds(&type, type.length ? "" : "<unnamed>");
    buf_replace(&type, "{anonymous}::", "");
    buf_replace(&type, "std::basic_string<char>", "std::string");
    free(variable->type);
    variable->type = buf_detach(&type);
}

bool variable_has_spelled_type(const struct variable *variable)
{
    static const char *const signs[] = {"<lambda", "<unnamed", ")::", "__nv_dl_", "__nv_hdl_"};

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(variable->type, signs[i]))
            return false;
    return true;
}

char *variable_title(const struct variable *variable)
{
    return xasprintf("%s%s", variable->qualifier, variable->name);
}

void variable_release(struct variable *variable)
{
    free(variable->name);
    free(variable->qualifier);
    free(variable->type);
    free(variable->extents);
    free(variable->declaration);
    free(variable->stamp);
    set_release(&variable->uses);
    set_release(&variable->declaration_uses);
    set_release(&variable->type_names);
    json_decref(variable->layout);
    json_decref(variable->code);
    *variable = (struct variable){0};
}

struct variable *variables_find_of_item(const struct variables *variables, size_t item_serial,
                                        const char *name)
{
    for (size_t i = 0; i < variables->count; i++)
        if (variables->items[i].item_serial == item_serial &&
            text_equal(variables->items[i].name, name))
            return &variables->items[i];
    return NULL;
}

struct variable *variables_find_local(const struct variables *variables, const char *name)
{
    return variables_find_of_item(variables, 0, name);
}

struct variable *variables_take(struct variables *variables, struct variable *variable)
{
    variables->items = xrealloc(variables->items, (variables->count + 1) * sizeof *variable);
    variables->items[variables->count] = *variable;
    *variable = (struct variable){0};
    return &variables->items[variables->count++];
}

void variables_remove(struct variables *variables, struct variable *variable)
{
    variable_release(variable);
    memmove(variable, variable + 1,
            (size_t)(variables->items + --variables->count - variable) * sizeof *variable);
}

void variables_release(struct variables *variables)
{
    for (size_t i = 0; i < variables->count; i++)
        variable_release(&variables->items[i]);
    free(variables->items);
    *variables = (struct variables){0};
}
