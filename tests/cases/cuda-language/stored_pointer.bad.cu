// A pointer may be kept in shared memory, but no flag says where one in a buffer leads.
// So that is no fault, and no proof.
// check: --grid 1 --block 4 --buffer v=4
// expect: unknown+unsupported
__global__ void fill(int* v, int** table) {
  __shared__ int* first;
  if (threadIdx.x == 0) first = table[0];
  __syncthreads();
  first[threadIdx.x] = 1;
}
