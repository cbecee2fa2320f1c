/* Where a cell is to run: on this machine, or on whatever a launcher leads to. */
#ifndef NOTEBOOK_STATE_SITE_H
#define NOTEBOOK_STATE_SITE_H

#include "notebook/state/cell.h"

/* Must not move, since a target borrows from it. */
struct site {
    struct strv launcher; /* empty for this machine */
    struct machine node;  /* this machine's tools, which it borrows, with the node's GPUs */
};

/*
 * `launcher` and `device` override the settings unless they are NULL. Starts one job for each new
 * launcher, to learn of its GPUs. On failure the cell has failed. Either way, release it.
 */
bool site_choose(struct site *site, struct cell *cell, const char *launcher, const char *device,
                 struct target *target);
/* The part of that which finds the machine, whatever the device; or NULL. */
const struct machine *site_probe(struct site *site, struct cell *cell, const char *launcher);
void site_release(struct site *site);

#endif
