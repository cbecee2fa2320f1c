/* What the stand-ins for NVIDIA's programs share. notebook.h has their entry points. */
#ifndef NOTEBOOK_STAND_INS_H
#define NOTEBOOK_STAND_INS_H

#include "notebook/state.h"

/* Runs a program on our own streams, and returns its status as a shell would. `env` may be NULL. */
int stand_ins_run(struct notebook *notebook, const struct strv *argv, const struct strv *env);

#endif
