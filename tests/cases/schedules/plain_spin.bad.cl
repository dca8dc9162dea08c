// Waits on a volatile flag, which is no atomic.
// check: --global 2 --local 2 --buffer flag=1 --arg flag=0
// expect: data-race

__kernel void wait_for(volatile __global int* flag) {
  if (get_local_id(0) == 1) flag[0] = 1;
  while (flag[0] == 0) {}
}
