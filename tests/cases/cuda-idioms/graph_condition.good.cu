// A kernel sets the condition of a graph's node.
// check: --grid 1 --block 1 --buffer flag=1
// expect: proved
__global__ void k(const char* flag, cudaGraphConditionalHandle handle) {
  cudaGraphSetConditional(handle, flag[0]);
}
