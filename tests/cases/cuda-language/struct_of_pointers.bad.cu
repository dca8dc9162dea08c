// A pointer in a struct that is passed by value has a buffer of its own.
// The rows overlap.
// check: --grid 1 --block 4,4 --arg m.width=4 --arg m.stride=3 --buffer m.cells=16 --arg rows.at=0..3 --buffer rows.at=4 --assume 'rows.at[0] == 0 && rows.at[1] == 1 && rows.at[2] == 2 && rows.at[3] == 3' --ensure 'm.cells[5] == 1'
// expect: data-race
struct Shape {
  int width, stride;
};
struct Matrix : Shape {
  float* cells;
  __device__ float& at(int row, int col) { return cells[row * stride + col]; }
};
struct Rows {
  const int* at;
};

__global__ void fill(Matrix m, Rows rows) {
  if (threadIdx.x < m.width) m.at(rows.at[threadIdx.y], threadIdx.x) = threadIdx.x;
}
