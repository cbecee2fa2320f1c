/* Whether a console should run what has been typed, or ask for another line. */
#ifndef SOURCE_CELL_COMPLETENESS_H
#define SOURCE_CELL_COMPLETENESS_H

#include "frontend/language.h"

enum completeness completeness_of(const char *text);

#endif
