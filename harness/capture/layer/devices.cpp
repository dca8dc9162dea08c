#include <algorithm>

#include "capture/layer/layer.hpp"

namespace clprove::capture {
namespace {

bool anyPlatformHas(cl_device_type type) {
  cl_uint count = 0;
  if (next().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) return false;
  std::vector<cl_platform_id> platforms(count);
  next().clGetPlatformIDs(count, platforms.data(), nullptr);
  return std::any_of(platforms.begin(), platforms.end(), [&](cl_platform_id platform) {
    cl_uint devices = 0;
    return next().clGetDeviceIDs(platform, type, 0, nullptr, &devices) == CL_SUCCESS && devices > 0;
  });
}

/// The CPU in place of a GPU, if the machine has none at all.
cl_device_type offered(cl_device_type wanted) {
  cl_device_type type = wanted;
  recording([&] {
    if ((wanted & CL_DEVICE_TYPE_GPU) == 0 || anyPlatformHas(wanted) ||
        !anyPlatformHas(CL_DEVICE_TYPE_CPU))
      return;
    type = CL_DEVICE_TYPE_CPU;
    journal().add({.text = "the program asked for a GPU and there is none, so it was offered the "
                           "CPU device"});
  });
  return type;
}

cl_int getDeviceIds(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                    cl_device_id* devices, cl_uint* count) {
  return next().clGetDeviceIDs(platform, offered(type), capacity, devices, count);
}

cl_context createContextFromType(const cl_context_properties* properties, cl_device_type type,
                                 void (*notify)(const char*, const void*, std::size_t, void*),
                                 void* data, cl_int* status) {
  return next().clCreateContextFromType(properties, offered(type), notify, data, status);
}

}  // namespace

void hookDevices(cl_icd_dispatch& table) {
  table.clGetDeviceIDs = getDeviceIds;
  table.clCreateContextFromType = createContextFromType;
}

}  // namespace clprove::capture
