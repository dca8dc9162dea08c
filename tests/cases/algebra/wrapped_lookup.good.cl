// The fractional part is at most 1.
// check: --kernel look_up --global 8 --buffer u=8 --buffer table=64 --buffer out=8 --arg u=-100..100 --arg width=1..64
// expect: proved

__kernel void look_up(__global const float* u, __global const float* table, __global float* out,
                      int width) {
  int i = get_global_id(0);
  out[i] = table[(int)((u[i] - floor(u[i])) * (width - 1))];
}
