/* The cell magics that run the rest of their cell, and change only how it is shown. */
#ifndef NOTEBOOK_MAGICS_TIME_CAPTURE_H
#define NOTEBOOK_MAGICS_TIME_CAPTURE_H

#include "notebook/magics/magic.h"

magic_function magic_time, magic_time_line, magic_capture;

#endif
