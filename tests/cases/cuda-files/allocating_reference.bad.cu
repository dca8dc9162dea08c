// A reference may allocate memory, in a loop too if it frees it.
// Two allocations of one place that are both in use cannot be told apart.
// check: --grid 2 --block 4 --buffer x=8 --buffer y=8 --against centre_ref
// expect: unknown+unsupported
#include <numeric>
#include <vector>

__global__ void centre(const int* x, int* y) {
  const int* row = x + 4 * blockIdx.x;
  y[4 * blockIdx.x + threadIdx.x] = row[threadIdx.x] - row[0] - row[1] - row[2] - row[3];
}

void centre_ref(const int* x, int* y) {
  for (int r = 0; r < 2; r++) {
    const std::vector<int> row(x + 4 * r, x + 4 * r + 4);
    int* sum = static_cast<int*>(calloc(1, sizeof(int)));
    *sum += std::accumulate(row.begin(), row.end(), 0);
    for (size_t c = 0; c < row.size(); c++) y[4 * r + c] = row[c] - *sum;
  }
}
