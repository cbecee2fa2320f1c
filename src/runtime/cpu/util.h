/* Small things that all parts of the CPU device's runtime need. */
#ifndef JC_CPU_UTIL_H
#define JC_CPU_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define JC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define JC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define JC_CALLER __builtin_return_address(0)

/* For the runtime's own records. Running out of memory for them ends the program. */
void *jc_calloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *jc_duplicate(const void *bytes, size_t size) __attribute__((returns_nonnull));
/* Makes room for one more item in an array that has only ever grown through this function. */
void *jc_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Zeroed memory that costs nothing until it is touched; NULL if there is none. */
void *jc_map(size_t bytes);

/* Whether the address lies among the constants of the program or of one of its libraries. */
bool jc_is_read_only(const void *address);
/* The same, and if so gives the bounds of that run of constants. */
bool jc_find_read_only(const void *address, uintptr_t *start, size_t *size);

/* Says why the program cannot go on, and ends it. */
void jc_die(const char *reason) __attribute__((noreturn));

/* It stands still while the debugger has stopped the program. */
int64_t jc_nanoseconds(void);

/* The word that the address lies in. It may reach beyond a variable, but not beyond its page. */
__attribute__((no_sanitize("address"))) static inline uint32_t jc_word_at(uintptr_t address)
{
    typedef uint32_t __attribute__((may_alias)) word;

    return *(const word *)(address / 4 * 4);
}

static inline size_t jc_round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

#endif
