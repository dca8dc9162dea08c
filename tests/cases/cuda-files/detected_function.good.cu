// A template may test whether a function exists.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
#include <cublas_v2.h>

struct Tag {};
__device__ int tuning(Tag);

template <class T>
__device__ auto place(T tag, int) -> decltype(tuning(tag), 0) { return threadIdx.x; }
template <class T>
__device__ int place(T, long) { return threadIdx.x; }

__global__ void fill(int* v) { v[place(Tag(), 0)] = threadIdx.x; }
