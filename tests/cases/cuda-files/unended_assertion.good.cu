// A static_assert that lacks its semicolon must not hide the next declaration.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
__device__ int place(long i) { return i; }
static_assert(sizeof(int) == 4)
__device__ int other(unsigned i) { return 0; }

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
