/* What is inserted at the places that statement_hooks.c finds in device code. */
#ifndef DEVICE_CPU_REWRITE_HOOK_WRITER_H
#define DEVICE_CPU_REWRITE_HOOK_WRITER_H

#include "device/cpu/rewrite/token_editor.h"

/* A function while its calls are being inserted. */
struct hooked_function {
    struct token_editor *text;
    int first_unclaimed_line;
    bool has_calls;
};

/* The innermost loop around a statement. All but `depth` are token indices. */
struct hooked_loop {
    unsigned depth; /* within the function; 0 for none */
    size_t keyword, body;
};

/* Each function appends C++ to `call`, or nothing. */
struct hook_writer {
    const char *declared;         /* the name in a system header that asks for this writer */
    const char *allows_constexpr; /* optional, likewise: constexpr functions get calls too */
    void (*enter)(struct hooked_function *function, size_t start, struct buf *call);
    /* Before the statement at `start`. `last` ends it, or the head of one that governs others. */
    void (*statement)(struct hooked_function *function, struct hooked_loop loop, size_t start,
                      size_t last, struct buf *call);
    /* Where a turn ends: at the end of the loop's body, and before `continue`. */
    void (*turn)(struct hooked_function *function, struct hooked_loop loop, struct buf *call);
    /* Optional: before the closing brace. */
    void (*leave)(struct hooked_function *function, size_t brace, struct buf *call);
};

#endif
