/* What a build's flags and environment amount to, as far as reusing work is concerned. */
#ifndef COMPILE_DEPENDENCIES_H
#define COMPILE_DEPENDENCIES_H

#include "compile/spec.h"

/*
 * Whether each flag is known to read only the files that we trace and to write only the product.
 * Any other build is left to the compiler as it is.
 */
bool dependencies_are_known(const struct flags *flags);

/* Appends the tools and the environment that a build depends on. */
void dependencies_describe_tools(const struct machine *machine, const struct flags *flags,
                                 struct buf *key);

/* Appends the folders that the flags and the environment add to each search. */
void dependencies_include_folders(const struct flags *flags, struct strv *folders);
void dependencies_library_folders(const struct flags *flags, struct strv *folders);

/* Appends the items of every option of that name. */
void dependencies_option_values(const struct flags *flags, const char *name, struct strv *values);

/* Whether it is a cell's source, or a file that a build wrote for itself. */
bool dependencies_is_generated(const char *scratch, const char *path);

#endif
