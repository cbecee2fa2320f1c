/* A camera stores rows as its sensor lay, and says in Exif data which way was up. */
#ifndef HELPERS_LOAD_ORIENTATION_H
#define HELPERS_LOAD_ORIENTATION_H

#include "helpers/load/array.h"

/* Exif's number, from 1 to 8; 0 if the bytes have none. */
int orientation_from_exif(const unsigned char *bytes, unsigned length);
void orientation_turn_upright(struct array *image, int orientation);

#endif
