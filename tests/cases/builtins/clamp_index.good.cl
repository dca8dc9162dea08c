// A clamped float is a safe index, NaN included.
// check: --global 2 --buffer in=2 --buffer table=16 --buffer out=2
// expect: proved

kernel void look_up(global const float *in, global const int *table, global int *out) {
  size_t i = get_global_id(0);
  out[i] = table[(int)clamp(in[i], 0.0f, 15.0f)];
}
