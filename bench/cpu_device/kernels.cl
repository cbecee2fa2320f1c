// The kernels of kernels.cu, line for line. Indices are size_t, with which PoCL is faster than with int.
#define TILE 16
#define BLOCK 256

kernel void add(global const float *a, global const float *b, global float *c, int n) {
    int i = get_global_id(0);
    if (i < n) c[i] = a[i] + b[i];
}

kernel void naive(global const float *a, global const float *b, global float *c, int n) {
    int row = get_global_id(1), column = get_global_id(0);
    if (row >= n || column >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

kernel void tiled(global const float *a, global const float *b, global float *c, int n) {
    local float left[TILE][TILE], right[TILE][TILE];
    size_t x = get_local_id(0), y = get_local_id(1), row = get_group_id(1) * TILE + y, column = get_group_id(0) * TILE + x;
    float sum = 0;
    for (int step = 0; step < n; step += TILE) {
        left[y][x] = a[row * n + step + x];
        right[y][x] = b[(step + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void tree(global const float *a, global const float *b, global float *c, int n) {
    local float sums[BLOCK];
    size_t t = get_local_id(0), i = get_global_id(0);
    sums[t] = i < n ? a[i] * b[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = BLOCK / 2; step > 0; step /= 2) {
        if (t < step) sums[t] += sums[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) c[get_group_id(0)] = sums[0];
}

#if defined(cl_khr_subgroup_shuffle) && defined(cl_intel_required_subgroup_size)
float warp_sum(float sum) {
    for (int step = 16; step > 0; step /= 2) sum += sub_group_shuffle_xor(sum, step);
    return sum;
}

__attribute__((intel_reqd_sub_group_size(32)))
kernel void shuffle(global const float *a, global const float *b, global float *c, int n) {
    local float sums[BLOCK / 32];
    size_t t = get_local_id(0), i = get_global_id(0);
    float sum = warp_sum(i < n ? a[i] * b[i] : 0);
    if (t % 32 == 0) sums[t / 32] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < 32) sum = warp_sum(t < BLOCK / 32 ? sums[t] : 0);
    if (t == 0) c[get_group_id(0)] = sum;
}
#endif
