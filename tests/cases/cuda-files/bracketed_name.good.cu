// A declared name may stand in brackets.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
constexpr int kStride = 1;

namespace tuned {
constexpr size_t (kStride) = 1;
__global__ void fill(int* v) { v[threadIdx.x * kStride] = threadIdx.x; }
}  // namespace tuned
