// Host code that does not build does not stop the check.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
struct Row {
  Row(int* first) : cells{first} { Log::note("a row"); }
  __device__ int& operator[](int i) const { return cells[i]; }
  __device__ int last() const { return cells[kUndeclared]; }
  void save(Archive& to) const { to << cells; }
  int* cells;
};

__device__ int next(int i) { return (i + 1) % 8; }
__device__ int next(float f) { return nowhere(f); }

int main() { int x = (1; oops }

__global__ void fill(const Row row, int* v) { v[next(int(threadIdx.x))] = row[0]; }
