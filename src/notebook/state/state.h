/* What a notebook keeps between cells. Private to this layer. */
#ifndef NOTEBOOK_STATE_STATE_H
#define NOTEBOOK_STATE_STATE_H

#include "base/scratch.h"
#include "debug/adapter.h"
#include "notebook/state/answers.h"
#include "notebook/state/definitions.h"
#include "notebook/state/export.h"
#include "notebook/state/labels.h"
#include "notebook/state/live.h"
#include "notebook/state/python.h"
#include "notebook/state/settings.h"
#include "source/cxx/header_index.h"
#include "toolchain/machine.h"

struct notebook {
    struct scratch scratch;
    struct workspace workspace;
    struct machine machine;
    json_t *nodes; /* from each launcher to what the GPU probe said through it; or NULL */
    const struct mode *const *modes; /* it ends with NULL */
    /* These two only in a kernel. */
    struct standby *standby;
    struct prebuilds *prebuilds;
    struct settings settings;
    struct labels labels;
    struct definitions definitions;
    struct answers answers;
    struct live live;
    struct python python;
    struct adapter debugger;
    struct last_program last_program;
    json_t *bench_history;   /* or NULL */
    struct header_index api; /* empty until help is first asked for */
    char *cache;
    char *start_folder;
    struct strv start_environment;
    char *groups_folder; /* NULL for a temporary one */
    bool told_of_content;
    bool told_of_device;
    bool told_of_failure_options;
};

#endif
