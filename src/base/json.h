/* Conveniences over Jansson for text that may not be valid UTF-8 and members that may be absent. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/strv.h"

#include <jansson.h>
#include <stdbool.h>

/* A new string value, with invalid UTF-8 repaired. Never NULL. */
json_t *json_bytes(const char *bytes, size_t length);
json_t *json_text(const char *text);
/* A new array of them, and the way back, which skips what is no string. */
json_t *json_texts(const struct strv *texts);
void json_list_texts(const json_t *array, struct strv *texts);

/* Appends the value as one line. */
void json_add_line(struct buf *out, const json_t *value);

/* A member's value, or `otherwise` where it is absent or has another type. */
const char *json_get_text(const json_t *object, const char *key, const char *otherwise);
bool json_get_bool(const json_t *object, const char *key, bool otherwise);
long long json_get_integer(const json_t *object, const char *key, long long otherwise);
/* At least 1, and small enough for thousands to be added up. */
long long json_get_count(const json_t *object, const char *key);

#endif
