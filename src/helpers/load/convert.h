/* Gives an array the channels and the type that the program asked for, or says why not. */
#ifndef HELPERS_LOAD_CONVERT_H
#define HELPERS_LOAD_CONVERT_H

#include "helpers/load/array.h"

/* To 1, 3 or 4. Only an image can change. */
bool convert_channels(struct array *array, size_t channels, struct error *err);
/* Rounds fractions to a narrower type, but never changes a whole number. */
bool convert_type(struct array *array, struct number_type type, struct error *err);

#endif
