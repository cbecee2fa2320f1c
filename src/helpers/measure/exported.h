/* The library shows the program that loads it no other names than those of measure.h. */
#ifndef HELPERS_MEASURE_EXPORTED_H
#define HELPERS_MEASURE_EXPORTED_H

#pragma GCC visibility push(default)
#include "runtime/notebook/jc/measure.h"
#pragma GCC visibility pop

#endif
