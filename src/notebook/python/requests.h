/* What the Python package asks of the kernel, beyond running cells. */
#ifndef NOTEBOOK_PYTHON_REQUESTS_H
#define NOTEBOOK_PYTHON_REQUESTS_H

#include "notebook/state/cell.h"

/* Sets the outcome's answer, or fails the cell. docs/internals/python.md lists the requests. */
void python_request_serve(struct cell *cell, const json_t *request);

#endif
