// Launches in every spelling, and kernels and variables declared in every style.
#include <cstdio>
#include <memory>
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
#define KERNEL(name) __global__ void name(int v) { printf("%s %d\n", __func__, v); }

struct Pair { int a, b; };
struct Big { double values[300]; };
struct Owner {
    int *p;
    Owner() { cudaMallocManaged(&p, sizeof *p); *p = 0; }
    __host__ __device__ Owner(const Owner &other) : p(other.p) {}
    __device__ void add(int v) const { atomicAdd(p, v); }
};
struct Shape { __device__ virtual int area() const = 0; __device__ virtual ~Shape() {} };
struct Square : Shape { int side; __device__ explicit Square(int s) : side{s} {} __device__ int area() const override { return side * side; } };
struct Empty { int v; __device__ Empty() {} };
struct Triple { __device__ int operator()(int v) const { return 3 * v; } };

KERNEL(plain)
namespace outer { namespace inner { KERNEL(nested) } __device__ int scoped = 4; }
namespace { KERNEL(hidden) }
extern "C" KERNEL(unmangled)
static __device__ int x0 = 1, view[2] = {2, 3};
__device__ __constant__ const char letters[] = "abc";
__device__ int twice(int v) { return 2 * v; }
__device__ int (*chosen)(int) = twice;
template <class T> __device__ T zero = T(0.5);
__device__ __managed__ int total = 1;
extern __shared__ int everywhere[];

__global__ void overloaded(int) { printf("int\n"); }
__global__ void overloaded(const float *, Pair p = {7, 8}) { printf("pointer %d\n", p.b); }
void __global__ later(void);
template <class T, int N = 2> __global__ void generic(T v) { printf("generic %d %d\n", (int)sizeof v, N); }
template <> __global__ void generic<char, 2>(char) { printf("specialised\n"); }
template __global__ void generic<short, 3>(short);
template <class... Rest> __global__ void variadic(const char first, Rest... rest) { printf("%c %d\n", first, (0 + ... + rest)); }
template <class F> static __global__ void __launch_bounds__(64, 2) apply(F f, int v) { printf("applied %d\n", f(v)); }
__global__ void arrays(int m[][2], int (*f)(int), const int *__restrict__ p) { printf("%d %d %d\n", m[1][1], f == nullptr, p == NULL); }
__global__ void ownCopy(Big big, int n) { n += threadIdx.x; big.values[299] += n; atomicAdd(&total, (int)big.values[299]); }
__global__ void byReference(int &v) { v += 10; }
__global__ void owned(Owner owner) { owner.add(threadIdx.x); }
__global__ void variables() {
    static __device__ int calls = 20;
    printf("%d %d %d %c %d %.1f %d\n", x0, view[1], outer::scoped, letters[1], chosen(5), zero<float>, ++calls);
}
__global__ void objects() { Shape *s = new Square(6); printf("area %d\n", s->area()); delete s; }
__device__ __noinline__ int *counterOfBlock() { __shared__ int count; return &count; }
template <class T> __global__ void sharing(T) {
    extern __shared__ __align__(8) unsigned char raw[];
    static __shared__ Empty empties[2];
    T *mine = reinterpret_cast<T *>(raw);
    auto get = [=](int i) { return ((T *)raw)[i]; };
    mine[threadIdx.x] = threadIdx.x + 1;
    empties[threadIdx.x].v = 5;
    if (threadIdx.x == 0) *counterOfBlock() = 9;
    __syncthreads();
    if (threadIdx.x == 1) printf("%d %d %d %d\n", (int)get(0), (void *)everywhere == mine, empties[0].v, *counterOfBlock());
}
__global__ void indices(int *out) {
    dim3 where = threadIdx;
    const uint3 &block = blockIdx;
    atomicAdd(out, (where.x + 10 * where.y + 100 * where.z) * (1 + block.x + 2 * block.y + 4 * block.z) + gridDim.z * blockDim.y);
}
__global__ void deep() { int local[50000]; for (int i = 0; i < 50000; i++) local[i] = i ^ x0; printf("deep %d\n", local[49998 + x0]); }
__host__ __device__ const char *side() {
#ifdef __CUDA_ARCH__
    return "device";
#else
    return "host";
#endif
}
struct Table { void (*kernels[2])(int); };
static int noisy(int v) { plain<<<1, 1>>>(-v); return v; }

int main() {
    int *m, one = 1;
    cudaMallocManaged(&m, 16);
    m[0] = 0; m[3] = 33;
    plain<<<1, 1>>>(1);
    plain << <dim3(1), dim3{1, 1}, 0, 0 >> > (2);
    ::outer::inner::nested<<<(4 >> 2), one < 2 ? 1 : 2>>>(3);
    if (one) hidden<<<1,
                      1>>>(4); else plain<<<1, 1>>>(0);
    for (int i = 5; i < 6; i++) LAUNCH(unmangled, i);
    Table table = {{plain, hidden}}, *pointer = &table;
    auto function = plain;
    if (one) (*function)<<<1, 1>>>(6);
    pointer->kernels[one]<<<1, 1>>>(noisy(7));
    overloaded<<<1, 1>>>(0);
    overloaded<<<1, 1>>>(nullptr);
    overloaded<<<1, 1>>>(NULL, {1, 2});
    later<<<1, 1>>>();
    generic<<<1, 1>>>(1.0);
    generic<Pair, (8 >> 1)><<<1, 1>>>({});
    generic<<<1, 1>>>('c');
    generic<short, 3><<<1, sizeof(std::unique_ptr<int>) / 8>>>(1);
    variadic<<<1, 1>>>('v', 1, 2, 3);
    arrays<<<1, 1>>>((int(*)[2])m, nullptr, 0);
    variables<<<1, 1>>>();
    variables<<<1, 1>>>();
    objects<<<1, 1>>>();
    sharing<<<1, 2, 8>>>(0);
    sharing<<<1, 2, 16>>>(0.0);
    deep<<<1, 1>>>();
    void *args[] = {&one};
    cudaLaunchKernel((void *)plain, 1, 1, args, 0, 0);
    cudaLaunchConfig_t config = {};
    config.gridDim = config.blockDim = 1;
    cudaLaunchKernelEx(&config, plain, 8.5);
    apply<<<1, 1>>>(Triple(), 3);

    Big big = {};
    Owner owner;
    ownCopy<<<2, 4>>>(big, 100);
    byReference<<<1, 1>>>(total);
    owned<<<1, 5>>>(owner);
    indices<<<dim3(2, 2, 2), dim3(3, 4, 5)>>>(m);
    cudaDeviceSynchronize();
    printf("%s: total %d, owned %d, indices %d\n", side(), total, *owner.p, m[0]);
    return 0;
}

__global__ void later() { printf("%s\n", side()); }
