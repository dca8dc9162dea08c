// Device code sees std::declval, so the first overload is chosen for a type with the member.
// check: --grid 1 --block 8 --buffer v=8
// expect: data-race
#include <utility>

struct Shared { int slot; };
template <class T>
__device__ auto place(int) -> decltype(std::declval<T>().slot, 0) { return 0; }
template <class T>
__device__ int place(long) { return threadIdx.x; }

__global__ void fill(int* v) { v[place<Shared>(0)] = threadIdx.x; }
