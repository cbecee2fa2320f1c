/*
 * The source of a live cell. It is the one file that the cell would make, with references in place
 * of the variables that exist, and prototypes in place of the functions that are loaded.
 */
#ifndef SOURCE_LIVE_MODULE_SOURCE_H
#define SOURCE_LIVE_MODULE_SOURCE_H

#include "source/compose/compose.h"
#include "source/live/module.h"

/* After needs_select(). It fills in the rest of the module. To be freed. */
char *module_source_write(struct live_module *module, const struct selection *selection,
                          const struct additions *additions);

#endif
