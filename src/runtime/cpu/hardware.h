/* The device that programs see: the limits of a GPU of the architecture that they were built for.
 */
#ifndef JC_CPU_HARDWARE_H
#define JC_CPU_HARDWARE_H

#include "cpu/executor/launch.h"

enum { JC_LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1, JC_REGISTERS_PER_THREAD = 32 };
/* For every arch, the L2 cache is an H100's: 16 ways of this size, of which 10 can persist. */
enum { JC_L2_WAY = 3200 * 1024 };

/* What cudaDeviceSetLimit sets, by enum cudaLimit. */
extern size_t jc_hardware_limits[JC_LIMIT_COUNT];
void jc_hardware_reset_limits(void);

const struct cudaDeviceProp *jc_hardware(void);

/* The cores that this process may use. */
unsigned jc_hardware_cores(void);
/* How many blocks run side by side, unless they wait for one another. */
unsigned jc_hardware_workers(void);

/* How many blocks of that size one multiprocessor holds. `shared` is static and dynamic together.
 */
unsigned jc_hardware_occupancy(unsigned threads, size_t shared);

/* How many of the launch's blocks the whole device holds. */
unsigned jc_hardware_resident_blocks(const struct jc_launch *launch);

/* After the program's arch has changed. */
void jc_hardware_follow_arch(void);

#endif
