/* Keeps the toolkit's headers out of the compiler's reach: the CPU device must not read them. */
#ifndef BUILD_CPU_HEADERS_H
#define BUILD_CPU_HEADERS_H

#include "build/build.h"

/* Whether the folder is a toolkit's include folder, or lies right inside one. */
bool headers_belong_to_toolkit(const char *folder);

/* Appends NAME=value entries that take the toolkit's folders out of CPATH and its kin. */
void headers_clean_environment(struct strv *env);

/*
 * Some systems have the toolkit's headers among their own. There, appends options that replace the
 * compiler's search path with one that lacks them; they go after all other include options.
 */
bool headers_system_path(const struct build_spec *spec, struct strv *options, struct buf *messages);

#endif
