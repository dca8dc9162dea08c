// With mode=1 the assumption holds only for inputs that its loop is not followed for. That case is
// undecided, not empty, so the safe case mode=0 must not stand for both.
// check: --global 1 --local 1 --arg mode=0..1 --buffer out=1 --assume 'mode == 0 || counted(n) > 100000'
// expect: unknown
uint counted(uint n) {
  uint count = 0;
  for (uint i = 0; i < n; i++) count += 3;
  return count;
}

kernel void store(global int* out, int mode, uint n) { out[mode] = 1; }
