// Plain char is signed, so a byte above 127 indexes before the table.
// check: --kernel k --global 4 --buffer text=4 --buffer out=4
// expect: out-of-bounds

__constant uchar kClass[256] = {['0'] = 1, ['a'] = 2, [255] = 3};

__kernel void k(__global const char *text, __global uchar *out) {
  out[get_global_id(0)] = kClass[text[get_global_id(0)]];
}
