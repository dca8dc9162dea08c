// A directive that lacks its semicolon must not take the next declaration with it.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
namespace tools {}
__device__ int place(long i) { return i; }
using namespace tools
__device__ int place(unsigned i) { return 0; }
int retries = 3;

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
