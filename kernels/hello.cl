// Adds 1 to each character.
__kernel void hello(__global const char* in, __global char* out) {
  const size_t i = get_global_id(0);
  out[i] = in[i] + 1;
}
