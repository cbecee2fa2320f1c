/* What a notebook keeps between cells. Private to this layer. */
#ifndef NOTEBOOK_STATE_H
#define NOTEBOOK_STATE_H

#include "base/folders.h"
#include "build/machine.h"
#include "notebook/labels.h"
#include "notebook/settings.h"

struct notebook {
    struct scratch scratch;
    struct builder builder;
    struct machine machine;
    struct settings settings;
    struct labels labels;
    char *cache;
    bool told_of_cpu_device;
    bool told_of_failure_options;
};

#endif
