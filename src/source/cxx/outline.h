/* What lies around one line of a text that has not been preprocessed. */
#ifndef SOURCE_CXX_OUTLINE_H
#define SOURCE_CXX_OUTLINE_H

#include "base/set.h"
#include "base/strv.h"

struct outlined_function {
    int first_line, last_line; /* both 0 if the line lies in none */
    bool is_kernel;
    bool has_name; /* the one that was asked about */
};

/* The outermost function, or statement with a block. `name` may be NULL, or a whole signature. */
struct outlined_function outline_function_around(const char *text, int line, const char *name);

/* The variables that are first declared below that line; in its function, if it lies in one. */
void outline_list_undeclared(const char *text, int line, struct set *names);

/* The __shared__ variables that are declared up to that line, in its function or outside any. */
void outline_list_shared(const char *text, int line, struct strv *sized, struct strv *dynamic);

#endif
