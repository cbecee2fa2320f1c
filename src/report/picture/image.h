/* Pixels and heat maps, as PNG. */
#ifndef REPORT_PICTURE_IMAGE_H
#define REPORT_PICTURE_IMAGE_H

#include "report/picture/picture.h"

picture_painter image_paint, image_paint_heat_map;

#endif
