// What does not build must not uncover an outer name.
// The inner constant hides the outer one.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
constexpr int kStride = 1;

namespace tuned {
constexpr Missing kStride = 0;
__global__ void fill(int* v) { v[threadIdx.x * kStride] = threadIdx.x; }
}  // namespace tuned
