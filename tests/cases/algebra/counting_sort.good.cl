// Each work-item finds the key of its place from the counts, which takes counting on both sides.
// check: --kernel sort --global 8 --local 8 --buffer key=8 --buffer out=8 --arg key=0..3 --against sort_ref
// expect: proved

__kernel void sort(__global const int* key, __global int* out) {
  __local int count[4];
  int l = get_local_id(0);
  if (l < 4) count[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count[key[l]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  int bin = 0, end = count[0];
  while (end <= l) end += count[++bin];
  out[l] = bin;
}

void sort_ref(__global const int* key, __global int* out) {
  int n = 0;
  for (int value = 0; value < 4; value++)
    for (int i = 0; i < 8; i++)
      if (key[i] == value) out[n++] = value;
}
