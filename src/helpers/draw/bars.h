/* Horizontal bars, as SVG. */
#ifndef HELPERS_DRAW_BARS_H
#define HELPERS_DRAW_BARS_H

#include "helpers/draw/picture.h"

picture_painter bars_paint;

#endif
