/* Only the headers of thrust::async include this one, and the C++ back end has no futures. */
#error "the CPU device does not support thrust::async; this needs a GPU"
