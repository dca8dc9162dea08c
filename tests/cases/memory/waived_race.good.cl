// Waives a race on a cell that nothing else depends on.
// check: --global 2 --local 2 --buffer a=1
// expect: proved+data-race

__kernel void last(__global int* a) {
  a[0] = get_local_id(0);  // clprove: allow data-race
}
