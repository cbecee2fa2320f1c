/* The objects that a program holds pointers to, so that a stale or stray one is an error. */
#ifndef JC_CPU_API_HANDLE_H
#define JC_CPU_API_HANDLE_H

#include <stdbool.h>
#include <stddef.h>

enum jc_handle_kind {
    JC_HANDLE_STREAM,
    JC_HANDLE_EVENT,
    JC_HANDLE_POOL,
    JC_HANDLE_GRAPH,
    JC_HANDLE_NODE,
    JC_HANDLE_EXECUTABLE,
    JC_HANDLE_USER_OBJECT,
    JC_HANDLE_KINDS
};

/* Returns a zeroed object. */
void *jc_handle_new(enum jc_handle_kind kind, size_t size) __attribute__((returns_nonnull));
void jc_handle_free(enum jc_handle_kind kind, void *object);
bool jc_handle_is_valid(enum jc_handle_kind kind, const void *object);

#endif
