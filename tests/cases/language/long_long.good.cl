// A generator whose literals are long long picks an entry by its top two bits.
// check: --kernel k --global 2 --buffer seeds=2 --buffer out=2
// expect: proved

__kernel void k(__global const uint *seeds, __global int *out) {
  int i = get_global_id(0);
  ulong state = (seeds[i] * 0x5DEECE66DULL + 11) & ((1ULL << 48) - 1);
  int table[4] = {2, 3, 5, 7};
  out[i] = table[state >> 46];
}
