// Structs are returned as values, with arrays, pointers and unset members.
// Nothing has set the last member.
// check: --grid 1 --block 4 --buffer v=8
// expect: uninitialized-read
struct Span {
  int* first;
  short steps[2];
  int spare;
};

__device__ Span spanOf(int* v, int i) {
  Span span;
  span.first = v + 2 * i;
  span.steps[0] = 0;
  span.steps[1] = 1;
  return span;
}

__global__ void fill(int* v) {
  const auto [first, steps, spare] = spanOf(v, threadIdx.x);
  for (const short step : steps) first[step] = spare;
}
