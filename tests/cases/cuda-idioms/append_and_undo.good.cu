// A thread takes a cell of a list.
// check: --grid 'ceildiv(n,2)' --block 2 --arg n=1..100000 --buffer dst=n --buffer count=1 --arg count=0
// expect: proved
__global__ void k(int* dst, int* count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  dst[atomicAdd(count, 1)] = i;
}
