// An address is rounded down to a word through an integer.
// check: --kernel k --global 8 --buffer words=2 --buffer out=8
// expect: proved

__kernel void k(__global const uint *words, __global uint *out) {
  uintptr_t byte = (uintptr_t)words + get_global_id(0);
  out[get_global_id(0)] = *(__global const uint *)(byte & ~(uintptr_t)3);
}
