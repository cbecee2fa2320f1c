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

/* The variables of the function or snippet around that line that are not in scope there. */
void outline_list_out_of_scope(const char *text, int line, struct set *names);

/* The names of the kernels that are launched on that line. */
void outline_list_launched(const char *text, int line, struct strv *names);

/* Sets each macro's name to what follows "#define"; or to null if its directives differ. */
void outline_add_macros(const char *text, json_t *macros);

/* The __shared__ variables that are declared up to that line, in its function or outside any. */
void outline_list_shared(const char *text, int line, struct strv *sized, struct strv *dynamic);

/* Adds the __device__ and __constant__ variables. */
void outline_list_on_device(const char *text, struct strv *names);

#endif
