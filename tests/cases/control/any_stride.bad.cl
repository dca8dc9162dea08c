// Scales every step-th element, for millions of choices of the scalars, and a step of 0.
// check: --global 256 --local 64 --arg step=0..1000 --arg first=0..1000 --arg n=0..256 --buffer x=first+n*step+1
// expect: data-race
kernel void scale(global float* x, int n, int first, int step, float factor) {
  const int i = get_global_id(0);
  if (i < n) x[first + i * step] *= factor;
}
