// Every block fences, but only after it has counted itself.
// check: --grid 3 --block 1 --buffer sum=1 --arg sum=0 --buffer count=1 --arg count=0 --buffer out=1 --ensure 'out[0] == 3'
// expect: wrong-result
__global__ void k(int* sum, int* count, int* out) {
  atomicAdd(sum, 1);
  const int before = atomicAdd(count, 1);
  __threadfence();
  if (before == gridDim.x - 1) out[0] = atomicExch(sum, 0);
}
