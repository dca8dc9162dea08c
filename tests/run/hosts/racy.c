/* Sums of neighbours that lack a barrier. A CPU runs the work-items in order, so its test passes.
 */
#include <stdio.h>

#include "host.h"

static const char* const SOURCE =
    "kernel void pairs(global const int* in, global int* out) {\n"
    "  local int tile[64];\n"
    "  size_t i = get_local_id(0);\n"
    "  tile[i] = in[i];\n"
    "  out[i] = tile[i] + (i > 0 ? tile[i - 1] : 0);\n"
    "}\n";

int main(void) {
  Host host = open_host(CL_DEVICE_TYPE_ALL);
  cl_mem out = make_buffer(host, 0, 0);
  launch(host, build_kernel(host, SOURCE, "-cl-opt-disable", "pairs"), COUNT,
         make_buffer(host, 0, 1), out, NULL);
  for (int i = 1; i < COUNT; ++i) require(read_int(host, out, i) == 2 * i - 1, "the test");
  puts("passed");
  return 0;
}
