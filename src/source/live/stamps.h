/*
 * Storage that each module has a copy of: statics of inline code, a header's variables, and device
 * variables. The process shares or carries it between modules for as long as its stamp stays.
 */
#ifndef SOURCE_LIVE_STAMPS_H
#define SOURCE_LIVE_STAMPS_H

#include "source/live/module.h"

/* Adds them to the module's request, and the device variables that are new to what it makes. */
void stamps_add(struct live_module *module, const struct selection *selection);

/* Whether the module has a copy of the device variable with that stamp. */
bool stamps_include(const struct live_module *module, const char *stamp);

#endif
