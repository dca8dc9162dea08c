// A pointer may be kept in shared memory, but no flag says where one in a buffer leads.
// check: --grid 1 --block 4 --buffer v=4
// expect: proved
__global__ void fill(int* v, int** table) {
  __shared__ int* first;
  if (threadIdx.x == 0) first = v;
  __syncthreads();
  first[threadIdx.x] = 1;
}
