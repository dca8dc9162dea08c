// The host's side of the runtime. Host code is never run, so this only has to let it build.
#pragma once

enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInsufficientDriver = 35,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorPeerAccessAlreadyEnabled = 704,
  cudaErrorAssert = 710,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorUnknown = 999,
};
using cudaError_t = cudaError;
using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
using cudaGraph_t = struct CUgraph_st*;
using cudaGraphExec_t = struct CUgraphExec_st*;
using cudaGraphNode_t = struct CUgraphNode_st*;
using cudaGraphConditionalHandle = unsigned long long;
/// It steers which launches follow, and does nothing to this one.
__CLPROVE_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned) {}
using cudaMemPool_t = struct CUmemPoolHandle_st*;
using cudaArray_t = struct cudaArray*;
using cudaMipmappedArray_t = struct cudaMipmappedArray*;
using cudaGraphicsResource_t = struct cudaGraphicsResource*;

// clang-format off
enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited };
enum cudaFuncCache {
  cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxSharedMemoryPerBlock = 8, cudaDevAttrWarpSize = 10,
  cudaDevAttrClockRate = 13, cudaDevAttrMultiProcessorCount = 16, cudaDevAttrIntegrated = 18,
  cudaDevAttrComputeMode = 20, cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39, cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor, cudaDevAttrMaxSharedMemoryPerBlockOptin = 97
};
enum : unsigned {
  cudaStreamDefault = 0, cudaStreamNonBlocking = 1, cudaEventDefault = 0, cudaEventBlockingSync = 1,
  cudaEventDisableTiming = 2, cudaHostAllocDefault = 0, cudaHostAllocPortable = 1,
  cudaHostAllocMapped = 2, cudaHostAllocWriteCombined = 4, cudaMemAttachGlobal = 1,
  cudaMemAttachHost = 2
};

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
      sharedMemPerMultiprocessor, memPitch, textureAlignment;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor,
      maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3],
      maxGridSize[3], clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, computeMode,
      integrated, canMapHostMemory, concurrentKernels, asyncEngineCount, unifiedAddressing,
      managedMemory, concurrentManagedAccess, cooperativeLaunch, ECCEnabled, pciBusID, pciDeviceID;
};
// clang-format on
struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};
struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPos {
  size_t x, y, z;
};
struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};
cudaExtent make_cudaExtent(size_t, size_t, size_t);
cudaPos make_cudaPos(size_t, size_t, size_t);
cudaPitchedPtr make_cudaPitchedPtr(void*, size_t, size_t, size_t);

// Clang turns <<<>>> into calls of these.
extern "C" cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t = 0,
                                        cudaStream_t = nullptr);
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

const char* cudaGetErrorString(cudaError_t);
const char* cudaGetErrorName(cudaError_t);

#define __CLPROVE_API(name)     \
  template <class... Arguments> \
  cudaError_t cuda##name(Arguments&&...);
#define __CLPROVE_APIS(a, b, c) __CLPROVE_API(a) __CLPROVE_API(b) __CLPROVE_API(c)
__CLPROVE_APIS(GetLastError, PeekAtLastError, DeviceSynchronize)
__CLPROVE_APIS(ThreadSynchronize, DeviceReset, SetDeviceFlags)
__CLPROVE_APIS(GetDevice, SetDevice, GetDeviceCount)
__CLPROVE_APIS(GetDeviceProperties, DeviceGetAttribute, DeviceSetLimit)
__CLPROVE_APIS(DeviceGetLimit, DeviceSetCacheConfig, DeviceCanAccessPeer)
__CLPROVE_APIS(DeviceEnablePeerAccess, DriverGetVersion, RuntimeGetVersion)
__CLPROVE_APIS(Malloc, MallocHost, MallocManaged)
__CLPROVE_APIS(MallocPitch, Malloc3D, MallocAsync)
__CLPROVE_APIS(Free, FreeHost, FreeAsync)
__CLPROVE_APIS(HostAlloc, HostRegister, HostUnregister)
__CLPROVE_APIS(HostGetDevicePointer, MemGetInfo, MemPrefetchAsync)
__CLPROVE_APIS(Memcpy, MemcpyAsync, MemcpyPeer)
__CLPROVE_APIS(Memcpy2D, Memcpy2DAsync, GetSymbolAddress)
__CLPROVE_APIS(MemcpyToSymbol, MemcpyToSymbolAsync, MemcpyFromSymbol)
__CLPROVE_APIS(Memset, MemsetAsync, Memset2D)
__CLPROVE_APIS(StreamCreate, StreamCreateWithFlags, StreamCreateWithPriority)
__CLPROVE_APIS(StreamDestroy, StreamSynchronize, StreamWaitEvent)
__CLPROVE_APIS(StreamQuery, EventQuery, EventElapsedTime)
__CLPROVE_APIS(EventCreate, EventCreateWithFlags, EventDestroy)
__CLPROVE_APIS(EventRecord, EventSynchronize, LaunchHostFunc)
__CLPROVE_APIS(FuncSetAttribute, FuncGetAttributes, FuncSetCacheConfig)
__CLPROVE_APIS(LaunchKernelEx, LaunchCooperativeKernel, OccupancyMaxPotentialBlockSize)
__CLPROVE_APIS(OccupancyMaxActiveBlocksPerMultiprocessor, ProfilerStart, ProfilerStop)
#undef __CLPROVE_APIS
#undef __CLPROVE_API
