// Each work-item fills the stretch between two row starts, which may fall in one place.
// check: --global 'roundup(rows,64)' --local 64 --arg rows=1..1e6 --arg n=1..1e9 --buffer start=rows+1 --arg start=0..n --buffer row=n \
//   --assume 'get_global_id(0) >= rows || get_global_id(0) == 1 || start[get_global_id(0)] <= start[get_global_id(0) + 1]'
// expect: data-race

kernel void k(global const int* start, global int* row, int rows, int n) {
  int r = get_global_id(0);
  if (r >= rows) return;
  for (int i = start[r]; i < start[r + 1]; i++) row[i] = r;
}
