/* Keeps the folder and the environment in step with a Python: the guest, or one that hosts us. */
#ifndef NOTEBOOK_STATE_PYTHON_HOST_H
#define NOTEBOOK_STATE_PYTHON_HOST_H

#include "notebook/state/state.h"

/* Accepts NULL, or {"folder": "/content", "environment": {"CHANGED": "value", "REMOVED": null}}. */
void python_host_follow(struct notebook *notebook, const json_t *host);

/* A new object with our "process", whose folder Python can see, and our whole "environment". */
json_t *python_host_describe(void);

#endif
