// The clamp lets the index reach the length of the table.
// check: --global 2 --buffer in=2 --buffer table=16 --buffer out=2
// expect: out-of-bounds

kernel void look_up(global const float *in, global const int *table, global int *out) {
  size_t i = get_global_id(0);
  out[i] = table[(int)clamp(in[i], 0.0f, 16.0f)];
}
