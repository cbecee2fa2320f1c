/* Conveniences over Jansson. */
#include "base/json.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

json_t *json_bytes(const char *bytes, size_t length)
{
    struct buf valid = BUF_INIT;

    utf8_repair(&valid, bytes, length);
    json_t *string = json_stringn_nocheck(buf_text(&valid), valid.length);
    buf_release(&valid);
    return string;
}

json_t *json_text(const char *text)
{
    return json_bytes(text, strlen(text));
}

json_t *json_texts(const struct strv *texts)
{
    json_t *array = json_array();

    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(array, json_text(texts->items[i]));
    return array;
}

void json_list_texts(const json_t *array, struct strv *texts)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            strv_push(texts, json_string_value(json_array_get(array, i)));
}

void json_add_line(struct buf *out, const json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);

    buf_addf(out, "%s\n", text ? text : "null");
    free(text);
}

const char *json_get_text(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : otherwise;
}

bool json_get_bool(const json_t *object, const char *key, bool otherwise)
{
    const json_t *value = json_object_get(object, key);

    return json_is_boolean(value) ? json_is_true(value) : otherwise;
}

long long json_get_integer(const json_t *object, const char *key, long long otherwise)
{
    const json_t *value = json_object_get(object, key);

    return json_is_integer(value) ? json_integer_value(value) : otherwise;
}

long long json_get_count(const json_t *object, const char *key)
{
    const long long most = 1LL << 48;
    long long count = json_get_integer(object, key, 1);

    return count < 1 ? 1 : count < most ? count : most;
}
