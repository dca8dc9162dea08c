// The assumption's inner loop runs 4,560 times in all, but never long at a time.
// check: --global 1 --local 1 --buffer flag=96 --buffer out=1 --assume 'unmarked(flag)'
// expect: proved
bool unmarked(global const int* flag) {
  for (int i = 0; i < 96; i++)
    for (int j = 0; j < i; j++)
      if (flag[i] == j + 1) return false;
  return true;
}

kernel void store(global const int* flag, global int* out) { out[flag[95] == 95] = 1; }
