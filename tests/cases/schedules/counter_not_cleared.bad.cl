// Draws tickets from a local counter that nobody cleared.
// check: --global 4 --local 4 --buffer out=4
// expect: uninitialized-read

__kernel void draw(__global uint* out) {
  __local uint next;
  out[get_global_id(0)] = atomic_inc(&next);
}
