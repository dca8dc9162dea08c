// An address is rounded up to a word through an integer, past the end.
// check: --kernel k --global 8 --buffer words=2 --buffer out=8
// expect: out-of-bounds

__kernel void k(__global const uint *words, __global uint *out) {
  uintptr_t byte = (uintptr_t)words + get_global_id(0);
  out[get_global_id(0)] = *(__global const uint *)((byte + 3) & ~(uintptr_t)3);
}
