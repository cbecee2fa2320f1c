/* Stands in for the header of Thrust's real CUDA back end. */
#include <thrust/memory.h>
#include <thrust/universal_allocator.h>
