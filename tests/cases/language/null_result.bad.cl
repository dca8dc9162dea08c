// A search returns null for no match, which the caller follows.
// check: --kernel k --global 2 --buffer keys=4 --buffer out=2
// expect: out-of-bounds

__global const int *find(__global const int *keys, int key) {
  for (int i = 0; i < 4; i += 2)
    if (keys[i] == key) return keys + i + 1;
  return 0;
}

__kernel void k(__global const int *keys, __global int *out) {
  __global const int *value = find(keys, get_global_id(0));
  out[get_global_id(0)] = *value;
}
