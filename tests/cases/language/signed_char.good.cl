// A table is indexed by an unsigned byte.
// check: --kernel k --global 4 --buffer text=4 --buffer out=4
// expect: proved

__constant uchar kClass[256] = {['0'] = 1, ['a'] = 2, [255] = 3};

__kernel void k(__global const char *text, __global uchar *out) {
  out[get_global_id(0)] = kClass[(uchar)text[get_global_id(0)]];
}
