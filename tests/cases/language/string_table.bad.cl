// A table of strings is read to the length of the longest.
// check: --kernel k --global 2 --buffer pick=2 --buffer out=10
// expect: out-of-bounds

__constant char *__constant kWords[] = {"no", "maybe"};

__kernel void k(__global const uint *pick, __global char *out) {
  size_t i = get_global_id(0);
  __constant char *word = kWords[pick[i] & 1];
  for (int c = 0; c < 5; c++) out[5 * i + c] = word[c];
}
