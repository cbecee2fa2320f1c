/* Pixels and heat maps, as PNG. */
#ifndef HELPERS_DRAW_IMAGE_H
#define HELPERS_DRAW_IMAGE_H

#include "helpers/draw/picture.h"

picture_painter image_paint, image_paint_heat_map;

#endif
