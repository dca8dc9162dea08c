// A program-scope counter is updated atomically.
// check: --kernel k --std CL2.0 --global 4 --buffer out=4
// expect: proved

__global uint calls = 0;

__kernel void k(__global uint *out) {
  atomic_inc(&calls);
  out[get_global_id(0)] = 1;
}
