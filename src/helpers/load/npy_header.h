/* The Python dictionary that opens a .npy file. */
#ifndef HELPERS_LOAD_NPY_HEADER_H
#define HELPERS_LOAD_NPY_HEADER_H

#include "helpers/load/array.h"

struct npy_header {
    struct array array; /* with no bytes */
    bool is_fortran_order, is_byte_swapped;
};

/* Fails for a type that is not a plain number too, and names it. */
bool npy_header_parse(const char *text, struct npy_header *header, struct error *err);

#endif
