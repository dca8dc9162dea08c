// A program-scope counter is updated with a plain increment.
// check: --kernel k --std CL2.0 --global 4 --buffer out=4
// expect: data-race

__global uint calls = 0;

__kernel void k(__global uint *out) {
  calls++;
  out[get_global_id(0)] = 1;
}
