// The last block reads the sum, but the fence between the two atomics is missing.
// check: --grid 3 --block 1 --buffer sum=1 --arg sum=0 --buffer count=1 --arg count=0 --buffer out=1 --ensure 'out[0] == 3'
// expect: wrong-result
__global__ void k(int* sum, int* count, int* out) {
  atomicAdd(sum, 1);
  if (atomicAdd(count, 1) == gridDim.x - 1) {
    __threadfence();
    out[0] = atomicAdd(sum, 0);
  }
}
