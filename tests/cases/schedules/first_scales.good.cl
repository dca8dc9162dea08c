// An input that was found while the order was open may show nothing but the rounding of 0.1f.
// check: --kernel first --global 4 --local 4 --buffer key=4 --buffer x=2 --buffer seen=2 --buffer out=2 --arg seen=0 --arg x=1..2 --against first_ref
// expect: proved

__kernel void first(__global const uint* key, __global const float* x, __global int* seen,
                    __global float* out) {
  uint b = key[get_global_id(0)] & 1;
  if (atomic_inc(seen + b) == 0) out[b] = x[b] * 0.1f;
}

void first_ref(__global const uint* key, __global const float* x, __global int* seen,
               __global float* out) {
  for (int i = 0; i < 4; i++) {
    uint b = key[i] & 1;
    if (seen[b]++ == 0) out[b] = x[b] / 10;
  }
}
