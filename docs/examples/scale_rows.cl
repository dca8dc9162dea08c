// Each work-item scales one row of a matrix.
__kernel void scale_rows(__global float* m, float factor, int rows, int cols) {
  int row = get_global_id(0);
  if (row >= rows) return;
  for (int col = 0; col < cols; col++) m[row * cols + col] *= factor;
}
