#include <notebook.h>

__global__ void scale(float *x, int turns) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    float value = x[i];
    for (int turn = 0; turn < turns; turn++) value = value * 0.999f + 1;
    x[i] = value;
}

extern "C" void launch(float *x, int blocks, int turns) { scale<<<blocks, 256>>>(x, turns); }

extern "C" double timed(float *x, int blocks, int turns) {
    return nb_bench("scale", [&] { launch(x, blocks, turns); });
}
