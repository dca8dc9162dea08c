// A constant subscript names the end of a row of a table.
// check: --kernel k --global 2 --buffer out=2
// expect: proved

__constant int weights[2][3] = {{1, 2, 1}, {2, 4, 2}};

__kernel void k(__global int *out) {
  int i = get_global_id(0);
  out[i] = out[i] & weights[0][2];
}
