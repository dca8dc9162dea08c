#pragma once

#include "../cooperative_groups.h"
#include "../cuda_pipeline.h"

namespace cooperative_groups {
__CLPROVE_ASYNCHRONOUS(memcpy_async)
__CLPROVE_ASYNCHRONOUS(wait)
__CLPROVE_ASYNCHRONOUS(wait_prior)
}  // namespace cooperative_groups
