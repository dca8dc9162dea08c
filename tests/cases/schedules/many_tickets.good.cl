// Doubles an array; tickets pick both the input and the output.
// check: --kernel queue --global 2048 --local 64 --buffer in=2048 --buffer next=1 --buffer out=2048 --arg next=0 --against reference
// expect: proved

__kernel void queue(__global const int* in, __global uint* next, __global int* out) {
  uint t = atomic_inc(next);
  out[t] = 2 * in[t];
}

void reference(__global const int* in, __global int* out) {
  for (int i = 0; i < 2048; i++) out[i] = 2 * in[i];
}
