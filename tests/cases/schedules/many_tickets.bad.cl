// Doubles an array; it is right only if tickets come in order.
// check: --kernel queue --global 2048 --local 64 --buffer in=2048 --buffer next=1 --buffer out=2048 --arg next=0 --against reference
// expect: wrong-result

__kernel void queue(__global const int* in, __global uint* next, __global int* out) {
  uint t = atomic_inc(next);
  out[t] = 2 * in[get_global_id(0)];
}

void reference(__global const int* in, __global int* out) {
  for (int i = 0; i < 2048; i++) out[i] = 2 * in[i];
}
