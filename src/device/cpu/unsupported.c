/* The parts of CUDA that the CPU device lacks, and the one message that each gets. */
#include "device/cpu/unsupported.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct part {
    const char *what;
    const char *prefixes; /* separated by spaces */
};

static const struct part parts_by_header[] = {
    {"this part of cuFFT", "cufft cudalibxt"},
    {"cuDNN", "cudnn"},
    {"cuSPARSE", "cusparse"},
    {"cuSOLVER", "cusolver"},
    {"the legacy cuBLAS API", "cublas.h"},
    {"cuBLASLt", "cublasLt"},
    {"cuBLASXt", "cublasXt"},
    {"cuTENSOR", "cutensor"},
    {"CUTLASS", "cutlass/ cute/"},
    {"CUPTI", "cupti"},
    {"NVRTC", "nvrtc nvJitLink"},
    {"NCCL", "nccl"},
    {"NPP", "npp.h nppi npps nppcore nppdefs"},
    {"this part of NVTX", "nvtx3/"},
    {"nvJPEG", "nvjpeg"},
    {"NVML", "nvml.h"},
    {"TensorRT", "NvInfer"},
    {"8-bit and narrower floating point", "cuda_fp8 cuda_fp6 cuda_fp4"},
    {"arrive-wait barriers", "cuda_awbarrier"},
    {"graphics interoperability", "cuda_gl_ cuda_egl_ cuda_vdpau_ cudaGL.h cudaEGL.h"},
    {"the driver API", "cudaTypedefs.h cudaProfiler.h"},
    {"the occupancy calculator", "cuda_occupancy.h"},
    {"this part of cuRAND", "curand_"},
};

static const struct part parts_by_name[] = {
    {"the driver API",
     "cuInit cuDevice cuCtx cuModule cuMem cuLaunch cuStream cuEvent cuGetError cuGetProcAddress "
     "cuDriver cuFunc cuLink cuLibrary cuTensorMap cuGraph cuOccupancy cuPointer CUresult CUdevice "
     "CUcontext CUmodule CUfunction CUstream CUevent CUtensorMap CUmem CU_DEVICE_ CUDA_ERROR_"},
    {"graphics interoperability", "cudaGraphics cudaGL cudaEGL"},
    {"memory shared between processes",
     "cudaIpc cudaMemPoolExport cudaMemPoolImport cudaImportExternal cudaExternal "
     "cudaDestroyExternal cudaSignalExternal cudaWaitExternal cudaGraphExternal "
     "cudaGraphExecExternal"},
    {"thread block clusters", "this_cluster cluster_group __cluster cudaOccupancyMaxActiveClusters "
                              "cudaOccupancyMaxPotentialClusterSize"},
    {"launching or changing a graph from a kernel",
     "cudaGraphInstantiateFlagDeviceLaunch cudaGetCurrentGraphExec cudaStreamGraph "
     "cudaGraphDeviceNode cudaGraphKernelNodeUpdate cudaGraphKernelNodeSet"},
    {"this part of the graph API", "cudaGraphAddExternal cudaKernelNodeAttribute"},
    {"loading device code at run time",
     "cudaLibrary cudaGetKernel cudaKernel_t cudaKernelSetAttribute cudaGetFuncBySymbol "
     "cudaGetDriverEntryPoint cudaGetExportTable"},
    {"mipmaps and sparse arrays",
     "cudaMipmapped cudaMallocMipmapped cudaGetMipmapped cudaFreeMipmapped cudaArrayGetSparse "
     "tex1DLod tex2DLod tex3DLod tex1DGrad tex2DGrad tex3DGrad "
     "tex1DLayeredLod tex2DLayeredLod tex1DLayeredGrad tex2DLayeredGrad "
     "texCubemapLod texCubemapGrad texCubemapLayeredLod texCubemapLayeredGrad"},
    {"this part of the runtime API",
     "cudaMemcpyBatch cudaMemcpy3DBatch cudaMemcpy3DPeer cudaMemPrefetchBatch cudaMemDiscard "
     "cudaMemGetDefaultMemPool cudaMemGetMemPool cudaMemSetMemPool cudaLogs "
     "cudaDeviceRegisterAsync cudaDeviceUnregisterAsync cudaArrayGetMemoryRequirements "
     "cudaArrayGetPlane cudaGetTextureObjectResourceViewDesc "
     "cudaDeviceFlushGPUDirect cudaDeviceGetNvSci cudaDeviceGetHostAtomic cudaDeviceGetP2PAtomic "
     "cudaDeviceGetTexture1DLinearMaxWidth cudaGetParameterBuffer cudaLaunchDevice"},
};

/* These libraries are here in part. The last member tells whether the header was included. */
static const struct {
    const char *what, *prefixes, *declared_by_header;
} partial_libraries[] = {
    {"this part of cuBLAS", "cublas CUBLAS_", "cublasHandle_t;"},
    {"this part of cuFFT", "cufft CUFFT_ NVFFT_ cudaLibXt", "cufftHandle;"},
    {"this part of cuRAND", "curand CURAND_", "/curand"},
};

static bool has_prefix_among(const char *text, const char *prefixes)
{
    while (*prefixes) {
        size_t length = strcspn(prefixes, " ");

        if (strncmp(text, prefixes, length) == 0)
            return true;
        prefixes += length + (prefixes[length] == ' ');
    }
    return false;
}

static char *message(const char *what, const char *name)
{
    return xasprintf("the CPU device does not support %s (%s); this needs a GPU", what, name);
}

char *unsupported_header(const char *header)
{
    for (size_t i = 0; i < COUNT_OF(parts_by_header); i++)
        if (has_prefix_among(header, parts_by_header[i].prefixes))
            return message(parts_by_header[i].what, header);
    return NULL;
}

char *unsupported_name(const char *name, const char *source)
{
    for (size_t i = 0; i < COUNT_OF(parts_by_name); i++)
        if (has_prefix_among(name, parts_by_name[i].prefixes))
            return message(parts_by_name[i].what, name);
    for (size_t i = 0; source && i < COUNT_OF(partial_libraries); i++)
        if (has_prefix_among(name, partial_libraries[i].prefixes) &&
            strstr(source, partial_libraries[i].declared_by_header))
            return message(partial_libraries[i].what, name);
    return NULL;
}
