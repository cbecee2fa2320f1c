/* Makes Python's calls in a process of their own. */
#ifndef JC_PYTHON_WORKER_H
#define JC_PYTHON_WORKER_H

#include "python/entry.h"

/* The whole of the generated main. */
int jc_python_serve(const struct jc_python_entry *entries, int argc, char **argv);

/* Optional: has reports call that allocation by a name, which is only borrowed. */
extern void (*jc_python_name_memory)(void *memory, const char *name);

#endif
