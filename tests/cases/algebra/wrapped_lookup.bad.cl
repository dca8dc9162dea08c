// For a tiny negative u, u - floor(u) rounds to 1.
// check: --kernel look_up --global 8 --buffer u=8 --buffer table=64 --buffer out=8 --arg u=-100..100 --arg width=1..64
// expect: out-of-bounds

__kernel void look_up(__global const float* u, __global const float* table, __global float* out,
                      int width) {
  int i = get_global_id(0);
  out[i] = table[(int)((u[i] - floor(u[i])) * width)];
}
