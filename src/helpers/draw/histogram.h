/* Paints nb_histogram. */
#ifndef HELPERS_DRAW_HISTOGRAM_H
#define HELPERS_DRAW_HISTOGRAM_H

#include "helpers/draw/picture.h"

picture_painter histogram_paint;

#endif
