// What every CUDA source sees without an #include, as it does under nvcc.
#pragma once

// clang-format off
#include "clprove/attributes.h"
#include "clprove/primitives.h"
#include "clprove/vectors.h"
// The standard library imports the device's overloads only if they are declared before it.
#include "clprove/c_library.h"
#include "clprove/math.h"
#include <stdlib.h>
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <new>
// clang-format on

#include "clprove/atomics.h"
#include "clprove/conversions.h"
#include "clprove/integers.h"
#include "clprove/memory.h"
#include "clprove/runtime.h"
#include "clprove/textures.h"
#include "clprove/threads.h"
