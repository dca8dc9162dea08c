// Adds floats atomically; bit for bit, the sum depends on the order.
// check: --kernel total --global 3 --local 1 --buffer in=3 --buffer out=1 --arg out=0 --arg in=0..100 --float exact --against reference
// expect: wrong-result

__kernel void total(__global const float* in, __global float* out) {
  volatile __global uint* bits = (volatile __global uint*)out;
  uint seen = atomic_or(bits, 0u), guess;
  do {
    guess = seen;
    seen = atomic_cmpxchg(bits, guess, as_uint(as_float(guess) + in[get_global_id(0)]));
  } while (seen != guess);
}

void reference(__global const float* in, __global float* out) {
  for (int i = 0; i < 3; i++) out[0] += in[i];
}
