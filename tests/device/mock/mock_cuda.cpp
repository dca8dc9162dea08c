// Stands in for both NVIDIA's driver and NVRTC. It compiles nothing: it knows two kernels by their
// names, and words in the source make them misbehave. Device memory is the host's.
//
//   k(const int* in, int* out)                 out[i] = in[i] + 1
//   demo::affine<3>(Job job, int* out)         as in cuda_test.cpp
//
// MOCK_CUDA holds words too: "no-gpu", "old-gpu" and "old-compiler".
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr int kInvalidValue = 1;
constexpr int kInvalidOption = 5;
constexpr int kCompilationFailed = 6;
constexpr int kNoDevice = 100;
constexpr int kNotFound = 500;
constexpr int kIllegalAddress = 700;

struct Job {
  int offset;
  const int* in;
};

struct Unit {
  std::string text;
  std::vector<std::string> names;
  std::string target;
};

struct Loaded {
  std::string text;
  std::string kernel;
  std::map<std::string, int> variables{{"&demo::bias", 0}, {"&calls", 0}};
  unsigned mostShared = 48 << 10;
};

std::deque<Loaded> modules;
int fault = 0;  ///< Once there is one, every call gives it.

bool has(const std::string& text, const char* word) { return text.find(word) != std::string::npos; }

bool isSet(const char* word) {
  const char* words = std::getenv("MOCK_CUDA");
  return words != nullptr && has(words, word);
}

const std::string kLog = "kernel.cu(1): error: identifier \"BROKEN\" is undefined";

int measure(const std::string& text, std::size_t* size) { return *size = text.size() + 1, 0; }
int give(const std::string& text, char* to) {
  return std::memcpy(to, text.c_str(), text.size() + 1), 0;
}

template <class T>
T argument(void** arguments, int number) {
  return *static_cast<T*>(arguments[number]);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvrtcCreateProgram(Unit** unit, const char* text, const char* /*name*/, int /*headers*/,
                       const char* const* /*texts*/, const char* const* /*names*/) {
  return *unit = new Unit{text}, 0;
}
int nvrtcDestroyProgram(Unit** unit) { return delete *unit, 0; }
int nvrtcAddNameExpression(Unit* unit, const char* name) {
  return unit->names.emplace_back(name), 0;
}
int nvrtcGetLoweredName(Unit* unit, const char* name, const char** symbol) {
  const auto found = std::find(unit->names.begin(), unit->names.end(), name);
  return found == unit->names.end() ? kInvalidValue : (*symbol = found->c_str(), 0);
}
int nvrtcCompileProgram(Unit* unit, int count, const char* const* options) {
  unit->target = options[count - 1];
  if (unit->target !=
      (isSet("old-compiler") ? "--gpu-architecture=compute_80" : "--gpu-architecture=sm_90"))
    return kInvalidOption;
  return has(unit->text, "BROKEN") ? kCompilationFailed : 0;
}
int nvrtcGetProgramLogSize(Unit* /*unit*/, std::size_t* size) { return measure(kLog, size); }
int nvrtcGetProgramLog(Unit* /*unit*/, char* to) { return give(kLog, to); }
int nvrtcGetPTXSize(Unit* unit, std::size_t* size) { return measure(unit->text, size); }
int nvrtcGetPTX(Unit* unit, char* to) { return give(unit->text, to); }
int nvrtcGetCUBINSize(Unit* unit, std::size_t* size) {
  return has(unit->target, "sm_") ? measure(unit->text, size) : kInvalidValue;
}
int nvrtcGetCUBIN(Unit* unit, char* to) { return give(unit->text, to); }

int cuInit(unsigned /*flags*/) { return isSet("no-gpu") ? kNoDevice : 0; }
int cuGetErrorName(int status, const char** name) {
  *name = status == kNoDevice         ? "CUDA_ERROR_NO_DEVICE"
          : status == kIllegalAddress ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                      : nullptr;
  return *name == nullptr ? kInvalidValue : 0;
}
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGet(int* device, int number) { return *device = number, 0; }
int cuDeviceGetName(char* name, int /*size*/, int /*device*/) { return give("Mock GPU", name); }
int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  const std::map<int, int> values{
      {1, 1024},       {2, 1024},  {3, 1024},  {4, 64},
      {5, 0x7fffffff}, {6, 65535}, {7, 65535}, {75, isSet("old-gpu") ? 7 : 9},
      {76, 0}};
  return *value = values.at(attribute), 0;
}
int cuDevicePrimaryCtxRetain(void** context, int /*device*/) { return *context = &modules, 0; }
int cuCtxSetCurrent(void* context) { return context == &modules ? 0 : kInvalidValue; }
int cuCtxSynchronize() { return fault; }

int cuModuleLoadData(Loaded** module, const char* image) {
  return *module = &modules.emplace_back(Loaded{image}), fault;
}
int cuModuleGetFunction(Loaded** kernel, Loaded* module, const char* name) {
  (*kernel = module)->kernel = name;
  return module->kernel == "&k" || module->kernel == "&demo::affine<3>" ? 0 : kNotFound;
}
int cuModuleGetGlobal_v2(int** address, std::size_t* bytes, Loaded* module, const char* name) {
  if (!module->variables.contains(name)) return kNotFound;
  *address = &module->variables[name];
  return *bytes = sizeof(int), 0;
}
int cuFuncGetAttribute(int* value, int /*attribute*/, Loaded* /*kernel*/) {
  return *value = 512, 0;
}
int cuFuncSetAttribute(Loaded* kernel, int /*attribute*/, int bytes) {
  return bytes > 100 << 10 ? kInvalidValue : (kernel->mostShared = bytes, 0);
}
int cuFuncGetParamInfo(Loaded* kernel, std::size_t number, std::size_t* /*offset*/,
                       std::size_t* bytes) {
  *bytes = number == 0 && kernel->kernel != "&k" ? sizeof(Job) : sizeof(int*);
  return number < 2 ? 0 : kInvalidValue;
}

int cuMemAlloc_v2(void** address, std::size_t bytes) {
  return *address = std::malloc(bytes), fault;
}
int cuMemFree_v2(void* address) { return std::free(address), fault; }
int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
  return std::memcpy(to, from, bytes), fault;
}
int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) {
  return cuMemcpyHtoD_v2(to, from, bytes);
}
int cuMemcpyDtoD_v2(void* to, const void* from, std::size_t bytes) {
  return cuMemcpyHtoD_v2(to, from, bytes);
}

int cuLaunchKernel(Loaded* kernel, unsigned blocks, unsigned /*gridY*/, unsigned /*gridZ*/,
                   unsigned threads, unsigned /*blockY*/, unsigned /*blockZ*/, unsigned shared,
                   void* /*stream*/, void** arguments, void** /*extra*/) {
  if (shared > kernel->mostShared) return kInvalidValue;
  const bool isAffine = kernel->kernel != "&k";
  if (has(kernel->text, "FAULT") || (isAffine && shared < threads * sizeof(int)))
    return fault = kIllegalAddress, 0;
  auto* out = argument<unsigned*>(arguments, 1);
  for (unsigned i = 0; i < blocks * threads + (has(kernel->text, "STRAY") ? 1 : 0); ++i) {
    if (!isAffine) {
      out[i] = argument<unsigned*>(arguments, 0)[i] + (has(kernel->text, "WRONG") ? 2 : 1);
      continue;
    }
    const Job job = argument<Job>(arguments, 0);
    const unsigned mirrored = i / threads * threads + threads - 1 - i % threads;
    out[i] = 3U * job.in[mirrored] + job.offset + kernel->variables["&demo::bias"];
  }
  kernel->variables["&calls"] ^= 1;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
