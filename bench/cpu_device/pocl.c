/* Runs the kernels of kernels.cl with PoCL. */
#include "pocl.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAYS = 3, MOST_PLATFORMS = 16 };

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem arrays[ARRAYS];

static void require(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "PoCL could not %s: OpenCL error %d\n", what, status);
    exit(1);
}

static cl_device_id find_device(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;

    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && !device; i++) {
        char name[100] = "";

        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strcmp(name, "Portable Computing Language") == 0)
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    }
    require(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "be found");
    return device;
}

static void build_kernels(void)
{
    static char text[1 << 16];
    const char *source = text;
    cl_device_id device = find_device();
    FILE *file = fopen("kernels.cl", "r");
    cl_int status;

    require(file && fread(text, 1, sizeof text - 1, file) ? CL_SUCCESS : CL_INVALID_VALUE,
            "read kernels.cl");
    fclose(file);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "make a context");
    queue = clCreateCommandQueue(context, device, 0, &status);
    require(status, "make a queue");
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), "build kernels.cl");
}

bool pocl_prepare(const char *name, const float *a, const float *b, size_t count, int n)
{
    const float *contents[ARRAYS] = {a, b, NULL};
    cl_int status;

    if (!program)
        build_kernels();
    kernel = clCreateKernel(program, name, &status);
    if (status == CL_INVALID_KERNEL_NAME)
        return false;
    require(status, "make a kernel");
    for (cl_uint i = 0; i < ARRAYS; i++) {
        arrays[i] = clCreateBuffer(context, contents[i] ? CL_MEM_COPY_HOST_PTR : 0,
                                   count * sizeof(float), (void *)contents[i], &status);
        require(status, "allocate an array");
        require(clSetKernelArg(kernel, i, sizeof(cl_mem), &arrays[i]), "pass an array");
    }
    require(clSetKernelArg(kernel, ARRAYS, sizeof n, &n), "pass a size");
    return true;
}

void pocl_launch(const size_t threads[2], const size_t block[2])
{
    require(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, threads, block, 0, NULL, NULL),
            "launch a kernel");
    require(clFinish(queue), "run a kernel");
}

void pocl_finish(float *c, size_t count)
{
    require(clEnqueueReadBuffer(queue, arrays[ARRAYS - 1], CL_TRUE, 0, count * sizeof(float), c, 0,
                                NULL, NULL),
            "copy the results");
    for (int i = 0; i < ARRAYS; i++)
        clReleaseMemObject(arrays[i]);
    clReleaseKernel(kernel);
}
