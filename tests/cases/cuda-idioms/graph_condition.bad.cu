// A kernel sets the condition of a graph's node.
// It reads past its flag.
// check: --grid 1 --block 1 --buffer flag=1
// expect: out-of-bounds
__global__ void k(const char* flag, cudaGraphConditionalHandle handle) {
  cudaGraphSetConditional(handle, flag[1]);
}
