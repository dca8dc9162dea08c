// Arithmetic, comparisons and conversions of __half and its pairs.
// check: --grid 3 --block 32 --float exact
// expect: proved
#include "probes.cuh"

#include <cuda_fp16.h>

#define NAMED(before, after) before##half##after
using Number = __half;
using Pair = __half2;
#include "narrow.cuh"
