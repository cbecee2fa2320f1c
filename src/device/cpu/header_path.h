/* Keeps the toolkit's headers out of the compiler's reach: the CPU device must not read them. */
#ifndef DEVICE_CPU_HEADER_PATH_H
#define DEVICE_CPU_HEADER_PATH_H

#include "compile/spec.h"

/* Whether the folder is a toolkit's include folder, or lies right inside one. */
bool header_path_is_toolkits(const char *folder);

/* Appends NAME=value entries that take the toolkit's folders out of CPATH and its kin. */
void header_path_clean_environment(struct strv *env);

/* Appends options for the CCCL in `folder`; or, with NULL, for the system's older Thrust. */
void header_path_add_cccl(const char *folder, struct strv *options);
bool header_path_has_old_thrust(void);

/*
 * Some systems have the toolkit's headers among their own. There, appends options that replace the
 * compiler's search path with one that lacks them; they go after all other include options.
 * They also give the system's Thrust to a compiler that does not search there.
 */
bool header_path_replace_system(const struct build_spec *spec, struct strv *options,
                                struct buf *messages);

#endif
