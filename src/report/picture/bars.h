/* Horizontal bars, as SVG. */
#ifndef REPORT_PICTURE_BARS_H
#define REPORT_PICTURE_BARS_H

#include "report/picture/picture.h"

picture_painter bars_paint;

#endif
