// y = A x for a sparse matrix in compressed rows: row r has the entries starts[r] up to, but not
// including, starts[r + 1].
__kernel void spmv(__global const int* starts, __global const int* columns,
                   __global const float* values, int rows, __global const float* x,
                   __global float* y) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}
