/* Completes the variables that a module has made, once the process has told their types. */
#ifndef SOURCE_LIVE_MADE_H
#define SOURCE_LIVE_MADE_H

#include "source/live/module.h"

/* Those of the module's that have no type were not made. */
void made_complete(struct live_module *module);

#endif
