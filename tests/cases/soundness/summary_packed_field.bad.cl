// One macro reads an aligned field and then one that straddles two cells.
// check: --global 1 --buffer out=8 --arg n=0..100000
// expect: out-of-bounds
typedef struct __attribute__((packed, aligned(4))) {
  uchar c;
  int x;
} S;
#define GET(p) (c = (p)->c, (p)->x)
kernel void k(global int* out, int n) {
  local int a[2];
  int c;
  a[0] = 0;
  a[1] = n & 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[GET((local S*)a)] = 1;
}
