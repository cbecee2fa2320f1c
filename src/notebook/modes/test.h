/* --test: a run that counts only if its main returns. */
#ifndef NOTEBOOK_MODES_TEST_H
#define NOTEBOOK_MODES_TEST_H

#include "notebook/execute/mode.h"

extern const struct mode test_mode;

#endif
