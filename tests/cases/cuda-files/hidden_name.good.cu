// What does not build must not uncover an outer name.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
constexpr int kStride = 1;

namespace tuned {
constexpr Missing kOther = 0;
__global__ void fill(int* v) { v[threadIdx.x * kStride] = threadIdx.x; }
}  // namespace tuned
