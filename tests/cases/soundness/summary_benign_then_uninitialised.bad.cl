// Warnings about benign races do not end the search for other faults.
// check: --global 64 --local 8 --buffer f=2 --buffer out=64 --arg n=0..100000
// expect: uninitialized-read
kernel void k(global int* f, global int* out, int n) {
  f[0] = 1;
  f[1] = 1;
  int x;
  if (n != 77777) x = get_local_id(0);
  out[get_global_id(0)] = x;
}
