// Two work-items write different members of one struct.
// check: --kernel k --global 2 --buffer p=2
// expect: proved

typedef struct {
  uchar low, high;
  int total;
} Range;

__kernel void k(__global Range *p) {
  if (get_global_id(0) == 0) {
    p[0].low = 1;
  } else {
    p[0].high = p[1].high;
  }
}
