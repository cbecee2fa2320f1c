/* The cell magics that run the rest of their cell, and change only how it is shown. */
#ifndef NOTEBOOK_WRAPPING_MAGICS_H
#define NOTEBOOK_WRAPPING_MAGICS_H

#include "notebook/magics.h"

magic_function magic_time, magic_time_line, magic_capture;

#endif
