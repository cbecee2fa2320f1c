/* Lines over two axes, as SVG. */
#ifndef HELPERS_DRAW_PLOT_H
#define HELPERS_DRAW_PLOT_H

#include "helpers/draw/picture.h"

picture_painter plot_paint;

#endif
