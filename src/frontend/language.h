/* What the protocol needs from the language behind it. Offsets are in bytes. */
#ifndef FRONTEND_LANGUAGE_H
#define FRONTEND_LANGUAGE_H

#include "base/strv.h"
#include "frontend/debug_call.h"
#include "frontend/outcome.h"
#include "frontend/output.h"

enum { LARGEST_CELL = 16 << 20 };

struct execution {
    const char *code; /* valid UTF-8, which may hold NUL */
    size_t length;
    int count;              /* the N of In[N] */
    const char *cell_id;    /* NULL if the client sends none */
    const json_t *metadata; /* the request's; may be NULL */
    struct output *output;
    /* Optional: the code of the request that waits at that place behind this one, or NULL. */
    const char *(*queued)(const void *queue, size_t place);
    const void *queue;
};

struct completions {
    size_t start, end; /* what a match replaces */
    struct strv matches;
    struct strv types; /* one for each match: function, instance, class, module, keyword... */
};

enum completeness { CODE_COMPLETE, CODE_INCOMPLETE, CODE_INVALID };

struct language {
    void *context;
    /* Returns the members of kernel_info_reply that describe the language. */
    json_t *(*describe)(void *context);
    /* These three may wait on the loop. */
    void (*execute)(void *context, const struct execution *execution, struct outcome *outcome);
    void (*complete)(void *context, const char *code, size_t cursor, struct completions *found);
    bool (*inspect)(void *context, const char *code, size_t cursor, struct buf *text);
    enum completeness (*completeness)(const char *code);
    /* Must not wait. It responds at once, or before the cell that is running ends. */
    void (*debug)(void *context, struct debug_call *call);
};

#endif
