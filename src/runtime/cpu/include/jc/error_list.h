/* The one list of error codes, with the texts that programs expect from cudaGetErrorString.
   Whoever includes it defines JC_ERROR(name, value, text). */
JC_ERROR(cudaSuccess, 0, "no error")
JC_ERROR(cudaErrorInvalidValue, 1, "invalid argument")
JC_ERROR(cudaErrorMemoryAllocation, 2, "out of memory")
JC_ERROR(cudaErrorInitializationError, 3, "initialization error")
JC_ERROR(cudaErrorCudartUnloading, 4, "driver shutting down")
JC_ERROR(cudaErrorProfilerDisabled, 5, "profiler disabled while using external profiling tool")
JC_ERROR(cudaErrorProfilerNotInitialized, 6,
         "profiler not initialized: call cudaProfilerInitialize()")
JC_ERROR(cudaErrorProfilerAlreadyStarted, 7, "profiler already started")
JC_ERROR(cudaErrorProfilerAlreadyStopped, 8, "profiler already stopped")
JC_ERROR(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")
JC_ERROR(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")
JC_ERROR(cudaErrorInvalidSymbol, 13, "invalid device symbol")
JC_ERROR(cudaErrorInvalidHostPointer, 16, "invalid host pointer")
JC_ERROR(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")
JC_ERROR(cudaErrorInvalidTexture, 18, "invalid texture reference")
JC_ERROR(cudaErrorInvalidTextureBinding, 19, "texture is not bound to a pointer")
JC_ERROR(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")
JC_ERROR(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")
JC_ERROR(cudaErrorAddressOfConstant, 22, "invalid address of constant")
JC_ERROR(cudaErrorTextureFetchFailed, 23, "fetch from texture failed")
JC_ERROR(cudaErrorTextureNotBound, 24, "cannot fetch from a texture that is not bound")
JC_ERROR(cudaErrorSynchronizationError, 25, "incorrect use of __syncthreads()")
JC_ERROR(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type")
JC_ERROR(cudaErrorInvalidNormSetting, 27, "read as normalized float not supported for data type")
JC_ERROR(cudaErrorMixedDeviceExecution, 28,
         "device emulation mode and device execution mode cannot be mixed")
JC_ERROR(cudaErrorNotYetImplemented, 31, "feature not yet implemented")
JC_ERROR(cudaErrorMemoryValueTooLarge, 32,
         "memory size or pointer value too large to fit in 32 bit")
JC_ERROR(cudaErrorStubLibrary, 34, "CUDA driver is a stub library")
JC_ERROR(cudaErrorInsufficientDriver, 35,
         "CUDA driver version is insufficient for CUDA runtime version")
JC_ERROR(cudaErrorCallRequiresNewerDriver, 36,
         "API call is not supported in the installed CUDA driver")
JC_ERROR(cudaErrorInvalidSurface, 37, "invalid surface reference")
JC_ERROR(cudaErrorDuplicateVariableName, 43, "duplicate global variable looked up by string name")
JC_ERROR(cudaErrorDuplicateTextureName, 44, "duplicate texture looked up by string name")
JC_ERROR(cudaErrorDuplicateSurfaceName, 45, "duplicate surface looked up by string name")
JC_ERROR(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable")
JC_ERROR(cudaErrorIncompatibleDriverContext, 49, "incompatible driver context")
JC_ERROR(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured")
JC_ERROR(cudaErrorPriorLaunchFailure, 53, "unspecified launch failure in prior launch")
JC_ERROR(cudaErrorLaunchMaxDepthExceeded, 65,
         "launch would exceed maximum depth of nested launches")
JC_ERROR(cudaErrorLaunchFileScopedTex, 66,
         "launch failed because kernel uses unsupported, file-scoped textures (texture objects are "
         "supported)")
JC_ERROR(cudaErrorLaunchFileScopedSurf, 67,
         "launch failed because kernel uses unsupported, file-scoped surfaces (surface objects are "
         "supported)")
JC_ERROR(
    cudaErrorSyncDepthExceeded, 68,
    "cudaDeviceSynchronize failed because caller's grid depth exceeds cudaLimitDevRuntimeSyncDepth")
JC_ERROR(cudaErrorLaunchPendingCountExceeded, 69,
         "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount")
JC_ERROR(cudaErrorInvalidDeviceFunction, 98, "invalid device function")
JC_ERROR(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")
JC_ERROR(cudaErrorInvalidDevice, 101, "invalid device ordinal")
JC_ERROR(cudaErrorDeviceNotLicensed, 102, "device doesn't have valid Grid license")
JC_ERROR(cudaErrorSoftwareValidityNotEstablished, 103, "integrity checks failed")
JC_ERROR(cudaErrorStartupFailure, 127, "startup failure in cuda runtime")
JC_ERROR(cudaErrorInvalidKernelImage, 200, "device kernel image is invalid")
JC_ERROR(cudaErrorDeviceUninitialized, 201, "invalid device context")
JC_ERROR(cudaErrorMapBufferObjectFailed, 205, "mapping of buffer object failed")
JC_ERROR(cudaErrorUnmapBufferObjectFailed, 206, "unmapping of buffer object failed")
JC_ERROR(cudaErrorArrayIsMapped, 207, "array is mapped")
JC_ERROR(cudaErrorAlreadyMapped, 208, "resource already mapped")
JC_ERROR(cudaErrorNoKernelImageForDevice, 209,
         "no kernel image is available for execution on the device")
JC_ERROR(cudaErrorAlreadyAcquired, 210, "resource already acquired")
JC_ERROR(cudaErrorNotMapped, 211, "resource not mapped")
JC_ERROR(cudaErrorNotMappedAsArray, 212, "resource not mapped as array")
JC_ERROR(cudaErrorNotMappedAsPointer, 213, "resource not mapped as pointer")
JC_ERROR(cudaErrorECCUncorrectable, 214, "uncorrectable ECC error encountered")
JC_ERROR(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture")
JC_ERROR(cudaErrorDeviceAlreadyInUse, 216,
         "exclusive-thread device already in use by a different thread")
JC_ERROR(cudaErrorPeerAccessUnsupported, 217,
         "peer access is not supported between these two devices")
JC_ERROR(cudaErrorInvalidPtx, 218, "a PTX JIT compilation failed")
JC_ERROR(cudaErrorInvalidGraphicsContext, 219, "invalid OpenGL or DirectX context")
JC_ERROR(cudaErrorNvlinkUncorrectable, 220,
         "uncorrectable NVLink error detected during the execution")
JC_ERROR(cudaErrorJitCompilerNotFound, 221, "PTX JIT compiler library not found")
JC_ERROR(cudaErrorUnsupportedPtxVersion, 222,
         "the provided PTX was compiled with an unsupported toolchain.")
JC_ERROR(cudaErrorJitCompilationDisabled, 223, "PTX JIT compilation was disabled")
JC_ERROR(cudaErrorUnsupportedExecAffinity, 224, "the provided execution affinity is not supported")
JC_ERROR(cudaErrorUnsupportedDevSideSync, 225,
         "the provided PTX contains unsupported call to cudaDeviceSynchronize")
JC_ERROR(cudaErrorContained, 226,
         "Invalid access of peer GPU memory over nvlink or a hardware error")
JC_ERROR(cudaErrorInvalidSource, 300, "device kernel image is invalid")
JC_ERROR(cudaErrorFileNotFound, 301, "file not found")
JC_ERROR(cudaErrorSharedObjectSymbolNotFound, 302, "shared object symbol not found")
JC_ERROR(cudaErrorSharedObjectInitFailed, 303, "shared object initialization failed")
JC_ERROR(cudaErrorOperatingSystem, 304, "OS call failed or operation not supported on this OS")
JC_ERROR(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")
JC_ERROR(cudaErrorIllegalState, 401, "the operation cannot be performed in the present state")
JC_ERROR(cudaErrorLossyQuery, 402, "attempted introspection would be semantically lossy")
JC_ERROR(cudaErrorSymbolNotFound, 500, "named symbol not found")
JC_ERROR(cudaErrorNotReady, 600, "device not ready")
JC_ERROR(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")
JC_ERROR(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")
JC_ERROR(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")
JC_ERROR(cudaErrorLaunchIncompatibleTexturing, 703, "launch uses incompatible texturing mode")
JC_ERROR(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")
JC_ERROR(cudaErrorPeerAccessNotEnabled, 705, "peer access has not been enabled")
JC_ERROR(cudaErrorSetOnActiveProcess, 708, "cannot set while device is active in this process")
JC_ERROR(cudaErrorContextIsDestroyed, 709, "context is destroyed")
JC_ERROR(cudaErrorAssert, 710, "device-side assert triggered")
JC_ERROR(cudaErrorTooManyPeers, 711, "peer mapping resources exhausted")
JC_ERROR(cudaErrorHostMemoryAlreadyRegistered, 712,
         "part or all of the requested memory range is already mapped")
JC_ERROR(cudaErrorHostMemoryNotRegistered, 713,
         "pointer does not correspond to a registered memory region")
JC_ERROR(cudaErrorHardwareStackError, 714, "hardware stack error")
JC_ERROR(cudaErrorIllegalInstruction, 715, "an illegal instruction was encountered")
JC_ERROR(cudaErrorMisalignedAddress, 716, "misaligned address")
JC_ERROR(cudaErrorInvalidAddressSpace, 717,
         "operation not supported on global/shared address space")
JC_ERROR(cudaErrorInvalidPc, 718, "invalid program counter")
JC_ERROR(cudaErrorLaunchFailure, 719, "unspecified launch failure")
JC_ERROR(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")
JC_ERROR(cudaErrorTensorMemoryLeak, 721, "tensor memory not completely freed")
JC_ERROR(cudaErrorNotPermitted, 800, "operation not permitted")
JC_ERROR(cudaErrorNotSupported, 801, "operation not supported")
JC_ERROR(cudaErrorSystemNotReady, 802, "system not yet initialized")
JC_ERROR(cudaErrorSystemDriverMismatch, 803,
         "system has unsupported display driver / cuda driver combination")
JC_ERROR(cudaErrorCompatNotSupportedOnDevice, 804,
         "forward compatibility was attempted on non supported HW")
JC_ERROR(cudaErrorMpsConnectionFailed, 805,
         "MPS client failed to connect to the MPS control daemon or the MPS server")
JC_ERROR(cudaErrorMpsRpcFailure, 806,
         "the remote procedural call between the MPS server and the MPS client failed")
JC_ERROR(cudaErrorMpsServerNotReady, 807,
         "MPS server is not ready to accept new MPS client requests")
JC_ERROR(cudaErrorMpsMaxClientsReached, 808,
         "the hardware resources required to create MPS client have been exhausted")
JC_ERROR(cudaErrorMpsMaxConnectionsReached, 809,
         "the hardware resources required to support device connections have been exhausted")
JC_ERROR(cudaErrorMpsClientTerminated, 810, "the MPS client has been terminated by the server")
JC_ERROR(cudaErrorCdpNotSupported, 811,
         "is using CUDA Dynamic Parallelism, but the current configuration, like MPS, does not "
         "support it")
JC_ERROR(cudaErrorCdpVersionMismatch, 812,
         "unsupported interaction between different versions of CUDA Dynamic Parallelism")
JC_ERROR(cudaErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing")
JC_ERROR(cudaErrorStreamCaptureInvalidated, 901,
         "operation failed due to a previous error during capture")
JC_ERROR(cudaErrorStreamCaptureMerge, 902,
         "operation would result in a merge of separate capture sequences")
JC_ERROR(cudaErrorStreamCaptureUnmatched, 903,
         "capture was not ended in the same stream as it began")
JC_ERROR(cudaErrorStreamCaptureUnjoined, 904, "capturing stream has unjoined work")
JC_ERROR(cudaErrorStreamCaptureIsolation, 905,
         "dependency created on uncaptured work in another stream")
JC_ERROR(cudaErrorStreamCaptureImplicit, 906,
         "operation would make the legacy stream depend on a capturing blocking stream")
JC_ERROR(cudaErrorCapturedEvent, 907,
         "operation not permitted on an event last recorded in a capturing stream")
JC_ERROR(cudaErrorStreamCaptureWrongThread, 908,
         "attempt to terminate a thread-local capture sequence from another thread")
JC_ERROR(cudaErrorTimeout, 909, "wait operation timed out")
JC_ERROR(cudaErrorGraphExecUpdateFailure, 910,
         "the graph update was not performed because it included changes which violated "
         "constraints specific to instantiated graph update")
JC_ERROR(cudaErrorExternalDevice, 911,
         "an async error has occured in external entity outside of CUDA")
JC_ERROR(cudaErrorInvalidClusterSize, 912,
         "a kernel launch error has occurred due to cluster misconfiguration")
JC_ERROR(cudaErrorFunctionNotLoaded, 913,
         "the function handle is not loaded when calling an API that requires a loaded function")
JC_ERROR(cudaErrorInvalidResourceType, 914,
         "one or more resources passed in are not valid resource types for the operation")
JC_ERROR(cudaErrorInvalidResourceConfiguration, 915,
         "one or more resources are insufficient or non-applicable for the operation")
JC_ERROR(cudaErrorUnknown, 999, "unknown error")
