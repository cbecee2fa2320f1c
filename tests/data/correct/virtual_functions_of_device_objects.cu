// Correct: each object is made on the side that calls it, though host and device share the classes.
#include <cstdio>
#include <new>

struct Shape {
    __host__ __device__ virtual int area() const = 0;
    __host__ __device__ virtual ~Shape() {}
};
struct Square : Shape {
    int side;
    __host__ __device__ explicit Square(int s) : side(s) {}
    __host__ __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
    int length;
    __host__ __device__ explicit Strip(int l) : length(l) {}
    __host__ __device__ int area() const override { return 2 * length; }
};

__host__ __device__ __noinline__ int area_of(const Shape &shape)
{
    return shape.area();
}

__global__ void make(Shape **shapes, Square *room)
{
    int i = threadIdx.x;
    if (i % 2)
        shapes[i] = new Strip(i);
    else
        shapes[i] = new (room + i) Square(i);
}

__global__ void measure(int *out, Shape **shapes)
{
    int i = threadIdx.x;
    out[i] = shapes[i]->area() + area_of(Square(3));
    if (i % 2)
        delete shapes[i];
    else
        shapes[i]->~Shape();
}

int main()
{
    const int n = 16;
    Shape **shapes;
    Square *room;
    int *dev, host[n], bad = 0;
    cudaMalloc(&shapes, n * sizeof(Shape *));
    cudaMallocManaged(&room, n * sizeof(Square));
    cudaMalloc(&dev, sizeof host);
    make<<<1, n>>>(shapes, room);
    measure<<<1, n>>>(dev, shapes);
    bad += cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost) != cudaSuccess;
    for (int i = 0; i < n; i++)
        bad += host[i] != 9 + (i % 2 ? area_of(Strip(i)) : area_of(Square(i)));
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
