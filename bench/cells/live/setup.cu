#include <chrono>
#include <iostream>
#include <vector>

std::vector<float> ones(N * N, 1), product(N * N);
size_t bytes = ones.size() * sizeof(float);
float *a, *c;
cudaMalloc(&a, bytes);
cudaMalloc(&c, bytes);
cudaMemcpy(a, ones.data(), bytes, cudaMemcpyHostToDevice);
