// Two cursors that the data advances.
// check: --global 4 --arg run=100 --buffer in=800 --buffer out=800
// expect: proved
kernel void merge(global const int* in, global int* out, uint run) {
  uint a = get_global_id(0) * 2 * run, a_end = a + run;
  uint b = a_end, b_end = b + run;
  uint to = a;
  while (a < a_end && b < b_end) out[to++] = in[b] < in[a] ? in[b++] : in[a++];
  while (a < a_end) out[to++] = in[a++];
  while (b < b_end) out[to++] = in[b++];
}
