// Saturates to a signed type.
// check: --global 1 --buffer table=256 --buffer out=1
// expect: out-of-bounds

kernel void shade(global const int *table, global int *out, float level) {
  out[0] = table[convert_char_sat_rte(level)];
}
