#include "capture/layer/kernels.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

namespace clprove::capture {
namespace {

/// An argument, before overlapping memory is gathered into regions.
struct Setting {
  Argument argument;
  std::optional<Span> span;
  bool isFineGrained = false;
};

/// Takes the place of an argument's index, for what clSetKernelExecInfo gives a kernel.
constexpr cl_uint kOtherPointers = ~cl_uint{0};

/// An entry outlives its kernel, and is replaced when a new kernel gets the same address.
struct Kernels {
  std::mutex mutex;
  std::map<cl_kernel, std::map<cl_uint, Setting>> settings;
};

template <class Action>
auto withSettings(cl_kernel kernel, const Action& action) {
  auto& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  return action(kernels.settings[kernel]);
}

void start(cl_kernel kernel, cl_kernel original = nullptr) {
  if (kernel == nullptr) return;
  recording([&] {
    auto copy = withSettings(original, [](const auto& settings) { return settings; });
    withSettings(kernel, [&](auto& settings) { settings = std::move(copy); });
  });
}

cl_kernel createKernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = next().clCreateKernel(program, name, status);
  start(kernel);
  return kernel;
}

cl_int createKernels(cl_program program, cl_uint capacity, cl_kernel* kernels, cl_uint* countOut) {
  cl_uint count = 0;
  const cl_int status = next().clCreateKernelsInProgram(program, capacity, kernels, &count);
  if (status != CL_SUCCESS) return status;
  if (countOut != nullptr) *countOut = count;
  for (cl_uint i = 0; kernels != nullptr && i < count; ++i) start(kernels[i]);
  return status;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* status) {
  cl_kernel kernel = next().clCloneKernel(original, status);
  start(kernel, original);
  return kernel;
}

Setting interpret(std::size_t size, const void* value) {
  if (value == nullptr) return {{.kind = Argument::Kind::Size, .bytes = size}, {}};
  const auto* bytes = static_cast<const std::uint8_t*>(value);
  Setting setting{{.kind = Argument::Kind::Value, .value = {bytes, bytes + size}}, {}};
  if (size != sizeof(void*)) return setting;
  const void* handle = nullptr;
  std::memcpy(&handle, value, size);
  if (const auto span = findObject(handle)) return {{}, span};
  if (const auto sampler = findSampler(handle)) {
    const std::uint64_t bits = *sampler;
    std::memcpy(setting.argument.value.data(), &bits, size);
  }
  return setting;
}

template <class Interpret>
cl_int set(cl_int status, cl_kernel kernel, cl_uint index, const Interpret& interpret) {
  if (status == CL_SUCCESS)
    recording([&] {
      Setting setting = interpret();
      withSettings(kernel, [&](auto& settings) { settings[index] = std::move(setting); });
    });
  return status;
}

cl_int setArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  return set(next().clSetKernelArg(kernel, index, size, value), kernel, index,
             [&] { return interpret(size, value); });
}

cl_int setSharedArgument(cl_kernel kernel, cl_uint index, const void* pointer) {
  return set(next().clSetKernelArgSVMPointer(kernel, index, pointer), kernel, index, [&] {
    if (pointer == nullptr) return interpret(sizeof pointer, nullptr);
    const auto span = findShared(pointer);
    return Setting{{}, span, !span};
  });
}

/// Pointers that are no arguments may lead to fine-grained memory too.
cl_int setExecutionInfo(cl_kernel kernel, cl_kernel_exec_info name, std::size_t size,
                        const void* value) {
  return set(next().clSetKernelExecInfo(kernel, name, size, value), kernel, kOtherPointers,
             [&] { return Setting{.isFineGrained = true}; });
}

Argument::Access accessOf(cl_mem_flags flags) {
  if ((flags & CL_MEM_READ_ONLY) != 0) return Argument::Access::ReadOnly;
  return (flags & CL_MEM_WRITE_ONLY) != 0 ? Argument::Access::WriteOnly
                                          : Argument::Access::ReadWrite;
}

std::vector<Argument::Alias> aliasesOf(const Span& span,
                                       const std::map<cl_uint, Setting>& settings) {
  std::vector<Argument::Alias> aliases;
  for (const auto& [index, other] : settings) {
    if (!other.span || other.span->object == span.object || !other.span->area.mayOverlap(span.area))
      continue;
    const Area& theirs = other.span->area;
    if (span.image[0] != 0)
      aliases.push_back({index, 0, span.bytes});
    else
      aliases.push_back({index, std::max(theirs.offset, span.area.offset) - span.area.offset,
                         theirs.end() - span.area.offset});
  }
  return aliases;
}

bool overlap(const Span& a, const Span& b) {
  return a.object == b.object && a.shared == b.shared && a.offset < b.offset + b.bytes &&
         b.offset < a.offset + a.bytes;
}

/// Adds a span, merged with all that it overlaps, in the place of the first of them.
void gather(std::vector<Span>& regions, Span span) {
  std::size_t place = regions.size();
  for (std::size_t i = regions.size(); i-- > 0;) {
    if (!overlap(regions[i], span)) continue;
    const std::uint64_t end =
        std::max(span.offset + span.bytes, regions[i].offset + regions[i].bytes);
    span.offset = std::min(span.offset, regions[i].offset);
    span.bytes = end - span.offset;
    regions.erase(regions.begin() + i);
    place = i;
  }
  regions.insert(regions.begin() + place, span);
}

}  // namespace

GivenMemory describeArguments(cl_kernel kernel, Launch& launch) {
  const auto settings = withSettings(kernel, [](const auto& current) { return current; });
  GivenMemory given;
  std::vector<Span>& regions = given.regions;
  for (const auto& [index, setting] : settings)
    if (setting.span) gather(regions, *setting.span);
  for (const Span& region : regions) launch.regions.push_back(region.bytes);

  launch.arguments.resize(property<cl_uint>(next().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  for (const auto& [index, setting] : settings) {
    given.isFineGrained |= setting.isFineGrained;
    if (index == kOtherPointers) continue;
    Argument& argument = launch.arguments.at(index) = setting.argument;
    if (!setting.span) continue;
    const Span& span = *setting.span;
    while (!overlap(regions.at(argument.region), span)) ++argument.region;
    argument.kind = span.image[0] != 0 ? Argument::Kind::Image : Argument::Kind::Memory;
    argument.offset = span.offset - regions[argument.region].offset;
    argument.bytes = span.bytes;
    argument.image = span.image;
    argument.origin = span.origin;
    argument.access = accessOf(span.flags);
    argument.aliases = aliasesOf(span, settings);
    given.isFineGrained |= (span.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
    // Atomics on such memory order commands in ways that no call shows.
    if ((span.flags & CL_MEM_SVM_ATOMICS) == 0)
      given.uses.push_back({span.area, argument.access != Argument::Access::ReadOnly, index});
  }
  return given;
}

void hookKernels(cl_icd_dispatch& table) {
  table.clCreateKernel = createKernel;
  table.clCreateKernelsInProgram = createKernels;
  table.clCloneKernel = cloneKernel;
  table.clSetKernelArg = setArgument;
  table.clSetKernelArgSVMPointer = setSharedArgument;
  table.clSetKernelExecInfo = setExecutionInfo;
}

}  // namespace clprove::capture
