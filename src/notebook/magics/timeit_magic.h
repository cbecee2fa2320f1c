/* IPython's %%timeit and %timeit. */
#ifndef NOTEBOOK_MAGICS_TIMEIT_MAGIC_H
#define NOTEBOOK_MAGICS_TIMEIT_MAGIC_H

#include "notebook/magics/magic.h"

magic_function magic_timeit, magic_timeit_line;

#endif
