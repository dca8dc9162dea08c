/* clfft KIND N: a forward and a backward transform of clFFT, with sides of N floats. */
#include <stdlib.h>
#include <string.h>

#include "host.h"

/* It takes the version of OpenCL from host.h. */
#include <clFFT.h>

int main(int argc, char** argv) {
  require(argc == 3, "the usage");
  const size_t n = strtoul(argv[2], NULL, 10);
  const int is_real = strcmp(argv[1], "real") == 0;
  const int is_flat = strcmp(argv[1], "2d") != 0;
  const size_t batch = strcmp(argv[1], "batch") == 0 ? 8 : 1;
  const size_t count = 2 * n * batch * (is_flat ? 1 : n);

  Host host = open_host(CL_DEVICE_TYPE_ALL);
  float* values = malloc(count * sizeof *values);
  require(values != NULL, "allocating");
  for (size_t i = 0; i < count; ++i) values[i] = (float)(i * 37 % 101) / 7 - 5;
  cl_mem in =
      clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
  cl_mem out =
      clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
  free(values);

  clfftSetupData setup = {.major = clfftVersionMajor, .minor = clfftVersionMinor};
  clfftSetup(&setup);
  clfftPlanHandle plan;
  const size_t lengths[] = {n, n};
  clfftCreateDefaultPlan(&plan, host.context, is_flat ? CLFFT_1D : CLFFT_2D, lengths);
  clfftSetPlanBatchSize(plan, batch);
  clfftSetResultLocation(plan, CLFFT_OUTOFPLACE);
  if (is_real) clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
  require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &host.queue, 0, NULL, NULL, &in, &out,
                                NULL) == CLFFT_SUCCESS,
          "transforming");
  require(is_real || clfftEnqueueTransform(plan, CLFFT_BACKWARD, 1, &host.queue, 0, NULL, NULL,
                                           &out, &in, NULL) == CLFFT_SUCCESS,
          "transforming back");
  return clFinish(host.queue);
}
