/* An OpenCL layer that stands for a driver whose compiler turns `2 * ` into `3 * `. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch table;
static const cl_icd_dispatch* driver;

static cl_program miscompile(cl_context context, cl_uint count, const char** strings,
                             const size_t* lengths, cl_int* status) {
  (void)count;
  char* text = strdup(strings[0]);
  char* product = strstr(text, "2 * ");
  if (product != NULL) *product = '3';
  cl_program program =
      driver->clCreateProgramWithSource(context, 1, (const char**)&text, lengths, status);
  free(text);
  return program;
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* needed) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value != NULL && size >= sizeof(cl_layer_api_version))
    *(cl_layer_api_version*)value = CL_LAYER_API_VERSION_100;
  if (needed != NULL) *needed = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* own_entries,
                   const cl_icd_dispatch** own) {
  (void)entries;
  driver = below;
  table = *below;
  table.clCreateProgramWithSource = miscompile;
  *own_entries = sizeof table / sizeof(void*);
  *own = &table;
  return CL_SUCCESS;
}
