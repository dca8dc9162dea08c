// A name after an arrow may be a type, which here hides an outer one.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
using Index = int;

namespace tuned {
using Index = short;
__device__ auto place(int i) -> Index { return i; }
__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
}  // namespace tuned
