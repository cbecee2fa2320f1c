/* Stands in for the header of Thrust's real CUDA back end. */
#include <thrust/mr/device_memory_resource.h>
