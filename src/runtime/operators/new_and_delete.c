/*
 * Shows new and delete to the CPU device's checks. It is apart from that runtime because it needs
 * libstdc++, which a program that uses neither should not have to load.
 */
#include "cpu/check/host_buffers.h"
#include "cpu/util.h"

/* `b` and `c` are whatever further arguments a form takes: a size, an alignment, std::nothrow. */
#define WRAP_NEW(name, made_by)                                                                    \
    void *__real_##name(size_t size, size_t b, size_t c);                                          \
    __attribute__((weak)) void *__wrap_##name(size_t size, size_t b, size_t c)                     \
    {                                                                                              \
        return jc_host_buffers_add_object(__real_##name(size, b, c), size, made_by, JC_CALLER);    \
    }
#define WRAP_DELETE(name)                                                                          \
    void __real_##name(void *start, size_t b, size_t c);                                           \
    __attribute__((weak)) void __wrap_##name(void *start, size_t b, size_t c)                      \
    {                                                                                              \
        jc_host_buffers_drop_object(start);                                                        \
        __real_##name(start, b, c);                                                                \
    }
#define WRAP_NEWS(form) WRAP_NEW(_Znwm##form, "new") WRAP_NEW(_Znam##form, "new[]")
#define WRAP_DELETES(form) WRAP_DELETE(_ZdlPv##form) WRAP_DELETE(_ZdaPv##form)

WRAP_NEWS()
WRAP_NEWS(RKSt9nothrow_t)
WRAP_NEWS(St11align_val_t)
WRAP_NEWS(St11align_val_tRKSt9nothrow_t)
WRAP_DELETES()
WRAP_DELETES(m)
WRAP_DELETES(St11align_val_t)
WRAP_DELETES(mSt11align_val_t)
