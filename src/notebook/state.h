/* What a notebook keeps between cells. Private to this layer. */
#ifndef NOTEBOOK_STATE_H
#define NOTEBOOK_STATE_H

#include "base/folders.h"
#include "build/machine.h"
#include "notebook/ahead.h"
#include "notebook/definitions.h"
#include "notebook/export.h"
#include "notebook/labels.h"
#include "notebook/settings.h"
#include "source/api.h"

struct notebook {
    struct scratch scratch;
    struct builder builder;
    struct machine machine;
    struct ahead ahead;
    struct settings settings;
    struct labels labels;
    struct definitions definitions;
    struct set variables_run;   /* remembered variables that a program has had */
    struct set variables_noted; /* those of them that the user was told start afresh */
    struct last_program last_program;
    struct api api; /* empty until help is first asked for */
    char *cache;
    char *start_folder;
    char *groups_folder; /* NULL for a temporary one */
    bool told_of_content;
    bool told_of_cpu_device;
    bool told_of_failure_options;
};

#endif
