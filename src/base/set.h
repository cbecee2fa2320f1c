/* A set of strings that keeps the order of insertion. A zeroed set is valid and empty. */
#ifndef BASE_SET_H
#define BASE_SET_H

#include "base/json.h"

struct set {
    json_t *members;
};

/* Runs the statement that follows once for each member. */
#define SET_FOREACH(set, member)                                                                   \
    for (const char *(member) = set_next(set, NULL); (member); (member) = set_next(set, member))

/* Returns whether it is new. */
bool set_add(struct set *set, const char *text);
void set_add_bytes(struct set *set, const char *bytes, size_t length);
void set_add_all(struct set *set, const struct set *more);
void set_remove(struct set *set, const char *text);
void set_remove_all(struct set *set, const struct set *unwanted);

bool set_has(const struct set *set, const char *text);
bool set_overlaps(const struct set *set, const struct set *other);
/* The first member after NULL, then the one after each that it returned; NULL at the end. */
const char *set_next(const struct set *set, const char *member);

void set_release(struct set *set);

#endif
