/* Turns a call of notebook.h into a picture, through the painter for that call. */
#ifndef HELPERS_DRAW_PAINT_H
#define HELPERS_DRAW_PAINT_H

#include "helpers/draw/picture.h"

/* False if the call is unknown. The caller releases the picture either way. */
bool paint(const struct drawing *drawing, struct picture *picture);

#endif
