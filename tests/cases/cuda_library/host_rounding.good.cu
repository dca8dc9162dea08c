// The host has the same functions as the device.
// check: --grid 1 --block 1 --arg x=-1000..1000 --kernel nearest --against nearest_ref
// expect: proved
#include <cmath>

__global__ void nearest(const float* x, long* y) { y[0] = lroundf(*x), y[1] = std::lrint(*x); }

void nearest_ref(const float* x, long* y) { y[0] = std::lround(*x), y[1] = lrintf(*x); }
