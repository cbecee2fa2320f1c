/* Stands in for the header of Thrust's real CUDA back end. */
#include <thrust/execution_policy.h>
