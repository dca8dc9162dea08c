/* clblast ROUTINE N: calls one routine of CLBlast on vectors of N floats, or matrices of N x N. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

static cl_mem floats(Host host, size_t count) {
  float* values = malloc(count * sizeof *values);
  require(values != NULL, "allocating");
  for (size_t i = 0; i < count; ++i) values[i] = (float)(i * 37 % 101) / 7 - 5;
  cl_mem buffer =
      clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
  free(values);
  return buffer;
}

static CLBlastStatusCode call(Host host, const char* name, size_t n) {
  cl_command_queue* queue = &host.queue;
  const CLBlastLayout rows = CLBlastLayoutRowMajor;
  const CLBlastTranspose as_is = CLBlastTransposeNo;
  cl_mem x = floats(host, n);
  cl_mem y = floats(host, n);
  cl_mem result = floats(host, 1);
  if (strcmp(name, "axpy") == 0) return CLBlastSaxpy(n, 1.5F, x, 0, 1, y, 0, 1, queue, NULL);
  if (strcmp(name, "dot") == 0) return CLBlastSdot(n, result, 0, x, 0, 1, y, 0, 1, queue, NULL);
  if (strcmp(name, "nrm2") == 0) return CLBlastSnrm2(n, result, 0, x, 0, 1, queue, NULL);
  if (strcmp(name, "asum") == 0) return CLBlastSasum(n, result, 0, x, 0, 1, queue, NULL);
  if (strcmp(name, "amax") == 0) return CLBlastiSamax(n, result, 0, x, 0, 1, queue, NULL);
  cl_mem a = floats(host, n * n);
  if (strcmp(name, "gemv") == 0)
    return CLBlastSgemv(rows, as_is, n, n, 1.5F, a, 0, n, x, 0, 1, 0.5F, y, 0, 1, queue, NULL);
  if (strcmp(name, "ger") == 0)
    return CLBlastSger(rows, n, n, 1.5F, x, 0, 1, y, 0, 1, a, 0, n, queue, NULL);
  if (strcmp(name, "trsv") == 0)
    return CLBlastStrsv(rows, CLBlastTriangleLower, as_is, CLBlastDiagonalUnit, n, a, 0, n, x, 0, 1,
                        queue, NULL);
  if (strcmp(name, "syrk") == 0)
    return CLBlastSsyrk(rows, CLBlastTriangleLower, as_is, n, n, 1.5F, a, 0, n, 0.5F,
                        floats(host, n * n), 0, n, queue, NULL);
  require(strcmp(name, "gemm") == 0, "naming a routine");
  return CLBlastSgemm(rows, as_is, as_is, n, n, n, 1.5F, a, 0, n, floats(host, n * n), 0, n, 0.5F,
                      floats(host, n * n), 0, n, queue, NULL);
}

int main(int argc, char** argv) {
  require(argc == 3, "the usage");
  Host host = open_host(CL_DEVICE_TYPE_ALL);
  require(call(host, argv[1], strtoul(argv[2], NULL, 10)) == CLBlastSuccess, argv[1]);
  return clFinish(host.queue);
}
