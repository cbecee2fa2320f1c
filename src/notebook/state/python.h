/* What a notebook keeps for the Python that runs inside it, or around it. */
#ifndef NOTEBOOK_STATE_PYTHON_H
#define NOTEBOOK_STATE_PYTHON_H

#include "base/set.h"
#include "frontend/language.h"
#include "frontend/peer.h"
#include "run/runner.h"

struct python {
    peer_opener *open_peer; /* NULL outside a kernel */
    /* Runs a cell, or a request, that the guest has sent in the middle of its own cell. */
    void (*serve)(void *notebook, const struct execution *execution, struct outcome *outcome);
    struct guest *guest; /* the lasting IPython; NULL until it is needed */
    long revision;       /* counts the steps after which `cu` may mean something else */
    bool told_of_guess;

    struct runner *worker; /* makes calls on a device that does not load into Python */
    struct set files;      /* the cell names of what load() has built, which have to stay known */
    bool makes_calls;      /* of the notebook's functions, so it will call their next forms too */
};

#endif
