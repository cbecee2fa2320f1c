/* Learns from a live cell's failed build which of its short cuts may be to blame. */
#ifndef NOTEBOOK_EXECUTE_CAUTIONS_H
#define NOTEBOOK_EXECUTE_CAUTIONS_H

#include "base/buf.h"
#include "source/live/module.h"

/*
 * Returns whether another try is worth while. If not, and the messages are about text of ours, it
 * rewrites them. The cell's items may get `borrows`.
 */
bool cautions_learn(struct live_module *module, struct items *cell, struct buf *messages);

#endif
