/*
 * Sees the statuses of cuBLAS, cuRAND, cuFFT, cuSPARSE, cuSOLVER and the driver API. They have
 * thousands of functions, so in place of --wrap, a loaded object's own few imports are redirected.
 */
#ifndef JC_GPU_LIBRARIES_H
#define JC_GPU_LIBRARIES_H

/* By its dlopen() handle. The object that holds the watcher needs no call. */
void jc_libraries_watch(void *handle);

#endif
