// The root of a square is exact, so each thread finds its own cell of a triangle.
// The formula is off by one.
// check: --grid 1 --block 36 --buffer m=64
// expect: assertion
__global__ void lower(int* m) {
  const int i = threadIdx.x, row = (sqrtf(8 * i + 0) - 1) / 2, col = i - row * (row + 1) / 2;
  __assert(col <= row);
  m[row * 8 + col] = i;
}
