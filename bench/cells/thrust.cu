#include <stdio.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

__global__ void fill(int *keys, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < count)
        keys[i] = 1000 + i * 7919 % count;
}

int main()
{
    const int count = 1 << 16;

    printf("host %d\n", 1000);
    thrust::device_vector<int> keys(count);
    fill<<<count / 256, 256>>>(thrust::raw_pointer_cast(keys.data()), count);
    thrust::sort(keys.begin(), keys.end());
    printf("device %d: sum %lld\n", (int)keys[0], thrust::reduce(keys.begin(), keys.end(), 0LL));
}
