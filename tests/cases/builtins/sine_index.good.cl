// The range of sin bounds an index, with room for its error.
// check: --global 1 --buffer table=16 --buffer out=1 --arg angle=-100..100
// expect: proved

kernel void wave(global const int *table, global int *out, float angle) {
  out[0] = table[(int)(sin(angle) * 7.0f + 8.0f)];
}
