// The ranges of fmod and exp bound indices.
// check: --global 1 --buffer table=9 --arg x=0..1000
// expect: proved

kernel void mark(global int *table, float x, float y) {
  table[(int)fmod(x, 9.0f)] = 1;
  if (y <= 0) table[(int)(exp(y) * 8.0f)] = 2;
}
