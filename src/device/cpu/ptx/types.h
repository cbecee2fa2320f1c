/* PTX's types. In translated code a value of any of them is an integer that holds its bits. */
#ifndef DEVICE_CPU_PTX_TYPES_H
#define DEVICE_CPU_PTX_TYPES_H

#include <stdbool.h>
#include <stddef.h>

struct ptx_type {
    const char *name;
    unsigned bits; /* 1 for a predicate */
    bool is_signed;
    bool is_real;
};

/* NULL if there is none. */
const struct ptx_type *ptx_type_named(const char *name, size_t length);

/* The integer type of that size, in C++. */
const char *ptx_type_spelling(unsigned bits, bool is_signed);

#endif
