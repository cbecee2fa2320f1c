/* Refuses a copy or a fill that overruns an allocation whose true size the driver does not know. */
#ifndef JC_GPU_OVERRUNS_H
#define JC_GPU_OVERRUNS_H

#include "gpu/watch.h"

#include <stddef.h>

typedef bool jc_overrun_test(uintptr_t address, size_t size);

/* True, with the status, if the call is one of those and fails the test. */
bool jc_overruns_refuse(const struct jc_call *call, jc_overrun_test *overruns, int *code);

/* Fails as the runtime does, with its last error set. */
int jc_overruns_invalid_value(void);

#endif
