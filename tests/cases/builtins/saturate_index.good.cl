// A saturating conversion bounds an index.
// check: --global 1 --buffer table=256 --buffer out=1
// expect: proved

kernel void shade(global const int *table, global int *out, float level) {
  out[0] = table[convert_uchar_sat_rte(level)];
}
