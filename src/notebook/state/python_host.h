/* Keeps in step with a Python notebook that uses this kernel through the IPython extension. */
#ifndef NOTEBOOK_STATE_PYTHON_HOST_H
#define NOTEBOOK_STATE_PYTHON_HOST_H

#include "frontend/language.h"
#include "notebook/state/state.h"

/*
 * Acts on the "host" member of the request's metadata, where there is one:
 *
 *     {"count": 7, "folder": "/content", "environment": {"CHANGED": "value", "REMOVED": null}}
 *
 * Returns the N of In[N], which is then the host's.
 */
int python_host_follow(struct notebook *notebook, const struct execution *execution);
/*
 * Its member "events": the path of a file in which code of ours that ran inside Python
 * has left its events during the last cell. NULL for an ordinary request.
 */
const char *python_host_event_file(const struct execution *execution);

#endif
