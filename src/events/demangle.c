/* Turns C++ symbols into names. */
#include "events/demangle.h"

#include "base/text.h"
#include "process/tool.h"
#include "source/cxx/type_name.h"

#include <string.h>

/* Keeps the command line well within the system's limit. */
enum { BYTES_AT_ONCE = 65536 };

/* With -rdc, nvcc puts a prefix of its own before a static kernel's symbol. */
static const char *symbol_of(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key, "");

    if (text_starts(text, "__nv_static_") && strstr(text, "__Z"))
        text = strstr(text, "__Z") + 1;
    return text_starts(text, "_Z") && !strchr(text, '\n') ? text : NULL;
}

static json_t *plain_name(const char *name)
{
    struct buf plain = BUF_INIT;

    type_name_add_plain(&plain, name, strlen(name));

    json_t *text = json_text(buf_text(&plain));
    buf_release(&plain);
    return text;
}

void demangle_members(struct loop *loop, json_t *objects, const char *key)
{
    for (size_t next = 0; next < json_array_size(objects);) {
        struct tool tool = {0};
        struct strv names = STRV_INIT;
        json_t *asked = json_array();

        strv_push(&tool.argv, "c++filt");
        for (size_t bytes = 0; next < json_array_size(objects) && bytes < BYTES_AT_ONCE; next++) {
            const char *symbol = symbol_of(json_array_get(objects, next), key);

            if (symbol) {
                strv_push(&tool.argv, symbol);
                json_array_append(asked, json_array_get(objects, next));
                bytes += strlen(symbol);
            }
        }
        if (json_array_size(asked) && tool_run(loop, &tool) == TOOL_OK)
            strv_split(&names, buf_text(&tool.output), "\n");
        for (size_t i = 0; names.count == json_array_size(asked) && i < names.count; i++)
            json_object_set_new(json_array_get(asked, i), key, plain_name(names.items[i]));
        json_decref(asked);
        strv_release(&names);
        tool_release(&tool);
    }
}
