// A lane that asks who is active is still on its way to a meeting.
// check: --grid 1 --block 2
// expect: proved|unknown
__global__ void arms(unsigned* out) {
  if (threadIdx.x == 0) {
    __syncwarp();
  } else {
    *out = __activemask();
    __syncwarp();
  }
}
