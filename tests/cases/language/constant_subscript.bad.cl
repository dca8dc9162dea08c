// A constant subscript runs past a row of a table, and stays inside the table.
// check: --kernel k --global 2 --buffer out=2
// expect: out-of-bounds

__constant int weights[2][3] = {{1, 2, 1}, {2, 4, 2}};

__kernel void k(__global int *out) {
  int i = get_global_id(0);
  out[i] = out[i] & weights[0][3];
}
