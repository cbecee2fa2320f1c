/* Conveniences over Jansson for text that may not be valid UTF-8 and members that may be absent. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* A new string value, with invalid UTF-8 repaired. Never NULL. */
json_t *json_bytes(const char *bytes, size_t length);
json_t *json_text(const char *text);

/* A member's value, or `otherwise` where it is absent or has another type. */
const char *json_get_text(const json_t *object, const char *key, const char *otherwise);
bool json_get_bool(const json_t *object, const char *key, bool otherwise);
long long json_get_integer(const json_t *object, const char *key, long long otherwise);
/* At least 1, and small enough for thousands to be added up. */
long long json_get_count(const json_t *object, const char *key);

#endif
