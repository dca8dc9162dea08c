// The colon of a conditional does not end the names that a declaration has.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
constexpr int kStride = 1;

namespace tuned {
constexpr int kTile = sizeof(long) == 8 ? 64 : 32, kStride = 1;
__global__ void fill(int* v) { v[threadIdx.x * kStride] = threadIdx.x; }
}  // namespace tuned
