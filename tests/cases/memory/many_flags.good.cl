// Thousands of work-items raise one flag.
// check: --global 8192 --local 64 --buffer in=8192 --buffer flag=1
// expect: proved+benign-race

__kernel void any(__global const int* in, __global int* flag) {
  if (in[get_global_id(0)] < 0) flag[0] = 1;
}
