/* The live process in which Python's calls run on a device that cannot share Python's own. */
#ifndef NOTEBOOK_PYTHON_WORKER_H
#define NOTEBOOK_PYTHON_WORKER_H

#include "notebook/execute/cell_build.h"

/* Gets it ready for the module that was just built, and adds to `library` what a call needs. */
void worker_prepare(struct cell_build *build, json_t *library);

/* The request has that "library", and the "files" of the calls. */
void worker_call(struct cell *cell, const json_t *request);

void worker_close(struct notebook *notebook);

#endif
