#include <chrono>
#include <iostream>
#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <vector>

thrust::device_vector<float> input(N * N), output(N * N);
thrust::fill(input.begin(), input.end(), 1.0f);
std::vector<float> product(N * N);
size_t bytes = product.size() * sizeof(float);
float *a = thrust::raw_pointer_cast(input.data()), *c = thrust::raw_pointer_cast(output.data());
