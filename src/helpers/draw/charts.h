/* Paints nb_plot and nb_bars. */
#ifndef HELPERS_DRAW_CHARTS_H
#define HELPERS_DRAW_CHARTS_H

#include "helpers/draw/picture.h"

picture_painter charts_paint_plot, charts_paint_bars;

#endif
