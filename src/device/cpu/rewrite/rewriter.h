/* The state of one pass over the text, which the files of this folder share. */
#ifndef DEVICE_CPU_REWRITE_REWRITER_H
#define DEVICE_CPU_REWRITE_REWRITER_H

#include "device/cpu/ptx/program.h"
#include "device/cpu/rewrite/rewritten.h"
#include "device/cpu/rewrite/token_editor.h"

/* The attributes of what the device pass offers to other files. */
#define REWRITER_EXPORTED "externally_visible, visibility(\"protected\")"

/* Token indices, all 0 before the first such function. */
struct device_function {
    size_t start;
    size_t name;      /* the count of tokens for a lambda */
    size_t body, end; /* its braces */
};

struct rewriter {
    struct token_editor text;
    const struct syntax *syntax;
    enum cpu_pass pass;
    struct cpu_rewrite *result;
    struct buf *errors;
    bool failed;
    struct device_function function; /* the latest outermost one that runs on the device */
    bool in_kernel;
    bool is_for_debugger;         /* as jc/kernel.h shows */
    size_t launch_bounds;         /* the parenthesis after __launch_bounds__, or 0 */
    size_t declared_up_to;        /* the variables before this token are recorded */
    size_t searched_for_volatile; /* stays at the first in `function`, once that is found */
    struct ptx_scope ptx_scope;
    size_t ptx_function; /* the body that `ptx_scope` belongs to */
    int depth;
};

/* Rewrites the tokens from `first` up to `end`. */
typedef void rewriter_range(struct rewriter *rewriter, size_t first, size_t end);

/* `index` may be the count of tokens, and no more. */
static inline const struct token *rewriter_at(const struct rewriter *rewriter, size_t index)
{
    return &rewriter->syntax->tokens.items[index];
}

static inline bool rewriter_is_none(const struct rewriter *rewriter, size_t index)
{
    return index >= rewriter->syntax->tokens.count;
}

static inline bool rewriter_in_device_function(const struct rewriter *rewriter, size_t index)
{
    return index > rewriter->function.body && index < rewriter->function.end;
}

/* Only the first failure is reported. */
void rewriter_fail(struct rewriter *rewriter, size_t index, const char *message);
void rewriter_replace(struct rewriter *rewriter, size_t index, const char *replacement);

#endif
