/* The one lasting IPython of a CUDA C notebook: an ipykernel in a job of ours. */
#ifndef NOTEBOOK_PYTHON_GUEST_H
#define NOTEBOOK_PYTHON_GUEST_H

#include "notebook/state/state.h"

/* The Python of %pip, %%python and the guest. To be freed. */
char *guest_find_python(void);

/* Starts it unless it is running. What it says meanwhile is shown only if it fails. */
bool guest_start(struct notebook *notebook, struct error *err);
bool guest_is_running(const struct notebook *notebook);
void guest_stop(struct notebook *notebook);

/*
 * Takes over `content`, and returns the new reply. Passes output, prompts and interrupts on, unless
 * `output` is NULL. If the guest ends or has to be ended, returns NULL with the reason.
 */
json_t *guest_request(struct notebook *notebook, const char *type, json_t *content,
                      struct output *output, struct error *err);

/* Calls a function of python/jupyter_cuda/guest.py with an object, which it takes over. Returns its
 * new result, or NULL. */
json_t *guest_ask(struct notebook *notebook, const char *function, json_t *arguments);

#endif
