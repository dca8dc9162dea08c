// All threads share a __device__ variable, and a condition may name it.
// check: --grid 2 --block 4 --ensure 'count == 13'
// expect: proved
namespace tally {
__device__ unsigned count = 5;

__global__ void add() { atomicAdd(&count, 1); }
}  // namespace tally
