/* Other names for simple types, so that two spellings of one signature can be matched. */
#ifndef SOURCE_CXX_ALIASES_H
#define SOURCE_CXX_ALIASES_H

#include <jansson.h>

/* A zeroed value knows only the library's. */
struct aliases {
    json_t *meanings;
};

/* Takes note of a typedef, an alias or a macro, if it stands for no more than names and stars. */
void aliases_note(struct aliases *aliases, const char *name, const char *definition);
/* The text's tokens, with each alias replaced by what it stands for. To be freed. */
char *aliases_write_out(const struct aliases *aliases, const char *text);
void aliases_release(struct aliases *aliases);

#endif
