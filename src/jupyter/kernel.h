/* Serves the Jupyter protocol for a language. */
#ifndef JUPYTER_KERNEL_H
#define JUPYTER_KERNEL_H

#include "base/error.h"
#include "base/loop.h"
#include "frontend/language.h"

/* Returns after a shutdown request, a quit of the loop, or the death of the Jupyter server. */
bool kernel_serve(struct loop *loop, const char *connection_file, const struct language *language,
                  struct error *err);

#endif
