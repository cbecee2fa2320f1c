/* The sizes and counts that a cell has met, so that a replay meets the same and not today's. */
#ifndef NOTEBOOK_LIVE_VALUES_H
#define NOTEBOOK_LIVE_VALUES_H

#include "source/live/module.h"

/* Appends the words that have the process send them; or, given `then`, that set them to those. */
void values_ask(const struct live_module *module, const json_t *then, struct strv *words);

/* A new object of those that the process has sent, as in struct live_step. */
json_t *values_read(const struct live_module *module, const json_t *news);

#endif
