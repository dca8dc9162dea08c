// One work-item writes a member while another copies the whole struct.
// check: --kernel k --global 2 --buffer p=2
// expect: data-race

typedef struct {
  uchar low, high;
  int total;
} Range;

__kernel void k(__global Range *p) {
  if (get_global_id(0) == 0) {
    p[0].low = 1;
  } else {
    p[0] = p[1];
  }
}
