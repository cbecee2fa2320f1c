/* Goes by name and type, since a variable may have been declared again since. */
#include "notebook/live/values.h"

#include "base/alloc.h"
#include "base/buf.h"
#include "base/json.h"
#include "base/text.h"
#include "events/event.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_VALUE = 64 };

/* To be freed; NULL for one that is large, or could hold a pointer. */
static char *key_of(const struct variable *variable)
{
    bool is_number = !variable->uses.members && !strpbrk(variable->type, "*<");

    return (is_number || text_equal(variable->type, "dim3")) && variable->size <= LARGEST_VALUE &&
                   !variable->is_reference && !variable->is_handle
               ? xasprintf("%s%s %s%s", variable->qualifier, variable->name, variable->type,
                           variable->extents)
               : NULL;
}

void values_ask(const struct live_module *module, const json_t *then, struct strv *words)
{
    for (size_t i = 0; i < module->used.count; i++) {
        const struct variable *variable = live_module_variable(module, module->used.items[i]);
        char *key = key_of(variable);
        const json_t *bytes = key ? json_object_get(then, key) : NULL;
        struct buf text = BUF_INIT;

        for (size_t j = 0; j < json_array_size(bytes); j++)
            buf_addf(&text, " %d", (int)json_integer_value(json_array_get(bytes, j)));
        if (bytes)
            strv_pushf(words, "set=%ld%s", variable->number, buf_text(&text));
        else if (key && !then)
            strv_pushf(words, "note=%ld", variable->number);
        buf_release(&text);
        free(key);
    }
}

json_t *values_read(const struct live_module *module, const json_t *news)
{
    json_t *values = json_object();

    for (size_t i = 0; i < module->used.count; i++) {
        const struct variable *variable = live_module_variable(module, module->used.items[i]);
        char *key = key_of(variable);

        for (size_t j = json_array_size(news); key && j-- > 0;) {
            const json_t *event = json_array_get(news, j);

            if (event_is(event, JC_EVENT_VALUE) &&
                json_get_integer(event, "number", -1) == variable->number)
                json_object_set_nocheck(values, key, json_object_get(event, "bytes"));
        }
        free(key);
    }
    return values;
}
