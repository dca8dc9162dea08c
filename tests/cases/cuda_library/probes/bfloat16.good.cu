// Arithmetic, comparisons and conversions of __nv_bfloat16 and its pairs.
// check: --grid 3 --block 32 --float exact
// expect: proved
#include "probes.cuh"

#include <cuda_bf16.h>

#define NAMED(before, after) before##bfloat16##after
using Number = __nv_bfloat16;
using Pair = __nv_bfloat162;
#include "narrow.cuh"
