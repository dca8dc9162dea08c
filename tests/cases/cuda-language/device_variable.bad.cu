// All threads share a __device__ variable, and a condition may name it.
// They update it without an atomic.
// check: --grid 2 --block 4 --ensure 'count == 13'
// expect: data-race
namespace tally {
__device__ unsigned count = 5;

__global__ void add() { ++count; }
}  // namespace tally
