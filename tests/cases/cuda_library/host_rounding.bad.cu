// The host has the same functions as the device.
// A tie goes the other way.
// check: --grid 1 --block 1 --arg x=-1000..1000 --kernel nearest --against nearest_ref
// expect: wrong-result
#include <cmath>

__global__ void nearest(const float* x, long* y) { y[0] = lroundf(*x), y[1] = std::lround(*x); }

void nearest_ref(const float* x, long* y) { y[0] = std::lround(*x), y[1] = lrintf(*x); }
