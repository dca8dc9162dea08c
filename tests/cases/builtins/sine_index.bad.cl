// The amplitude is too large for the table.
// check: --global 1 --buffer table=16 --buffer out=1 --arg angle=-100..100
// expect: out-of-bounds

kernel void wave(global const int *table, global int *out, float angle) {
  out[0] = table[(int)(sin(angle) * 9.0f + 8.0f)];
}
