// A macro that is not defined does not hide the namespace after it.
// check: --grid 1 --block 8 --buffer v=8
// expect: data-race
constexpr int kStride = 1;

BEGIN_EXPORTS
namespace tuned {
constexpr int kStride = 0;
}
namespace tuned {
__global__ void fill(int* v) { v[threadIdx.x * kStride] = threadIdx.x; }
}
