// A constructor of the host is seen where only a type is asked.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
struct Shared { Shared(int) {} };
template <class T>
__device__ auto place(int) -> decltype(T(1, 2), 0) { return 0; }
template <class T>
__device__ int place(long) { return threadIdx.x; }

__global__ void fill(int* v) { v[place<Shared>(0)] = threadIdx.x; }
