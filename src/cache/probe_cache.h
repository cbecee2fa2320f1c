/* What tools say about themselves, kept so that a restarted kernel need not ask again. */
#ifndef CACHE_PROBE_CACHE_H
#define CACHE_PROBE_CACHE_H

#include "cache/workspace.h"
#include "process/tool.h"

struct questions {
    struct tool *tools; /* filled in, and not started; all run the same program */
    size_t count;
    const char *circumstances; /* optional: what else the answers depend on */
    /* Whether the answers are worth keeping. May append files that they depend on. */
    bool (*are_lasting)(const struct tool *tools, struct strv *files);
    bool afresh; /* ask even if the answers are known */
};

/* Leaves the answers in the tools' outputs. Returns the worst result. */
enum tool_result probe_cache_ask(const struct workspace *workspace,
                                 const struct questions *questions);

#endif
