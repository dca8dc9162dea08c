// Rounds of substitution through a table, whose last value indexes 256 elements.
// check: --global 64 --local 64 --buffer data=64 --buffer box=256 --buffer tail=256
// expect: proved
kernel void cipher(global uchar* data, global const uchar* box, global const uchar* tail) {
  local uchar table[256];
  for (int i = get_local_id(0); i < 256; i += 64) table[i] = box[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  uchar value = data[get_global_id(0)];
  for (int round = 0; round < 24; round++) value = table[value];
  data[get_global_id(0)] = get_global_id(0) == 63 ? tail[value] : value;
}

