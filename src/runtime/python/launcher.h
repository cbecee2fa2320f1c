/* Launches a kernel for Python, through the driver. */
#ifndef JC_PYTHON_LAUNCHER_H
#define JC_PYTHON_LAUNCHER_H

#include "python/entry.h"

/* Then come the arguments. */
struct jc_python_launch {
    struct jc_python_target target;
    size_t size;
};

/* Returns the driver's status. */
int jc_python_launch(const struct jc_python_launch *launch);

/* Whether a launch that was refused breaks a limit, and then which. */
bool jc_python_explain(const struct jc_python_launch *launch, int device, char *cause,
                       size_t cause_size);

#endif
