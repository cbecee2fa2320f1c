/* Lines over two axes, as SVG. */
#ifndef REPORT_PICTURE_PLOT_H
#define REPORT_PICTURE_PLOT_H

#include "report/picture/picture.h"

picture_painter plot_paint;

#endif
