#include "capture/layer/memory.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace clprove::capture {
namespace {

/// The proof gives every pixel four channels of 32 bits.
constexpr std::uint64_t kPixelBytes = 16;

struct Live {
  std::mutex mutex;
  std::uint64_t allocations = 0;
  std::map<const void*, std::uint64_t> objects;  ///< With their numbers.
  std::map<const void*, std::uint32_t> samplers;
  std::map<const char*, Span> shared;
};

template <class Action>
auto withLive(const Action& action) {
  auto& live = immortal<Live>();
  const std::lock_guard lock(live.mutex);
  return action(live);
}

void track(cl_mem object) {
  withLive([&](Live& live) { live.objects[object] = ++live.allocations; });
  next().clSetMemObjectDestructorCallback(
      object, [](cl_mem dead, void*) { withLive([&](Live& live) { live.objects.erase(dead); }); },
      nullptr);
}

void track(cl_sampler sampler) {
  const auto get = [&](cl_sampler_info name) {
    return property<cl_uint>(next().clGetSamplerInfo, sampler, name);
  };
  // Clang's CLK_ constants: addressing modes count up in twos, in the order of the host's.
  const std::uint32_t bits = get(CL_SAMPLER_NORMALIZED_COORDS) |
                             (get(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE) * 2 |
                             (get(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? 0x20 : 0x10);
  withLive([&](Live& live) { live.samplers[sampler] = bits; });
}

/// Stands in for any function that makes a memory object or a sampler.
template <auto Entry, class Object, class... Arguments>
Object create(Arguments... arguments) {
  Object object = (next().*Entry)(arguments...);
  if (object != nullptr) recording([&] { track(object); });
  return object;
}

template <auto... Entries>
void hookCreators(cl_icd_dispatch& table) {
  ((table.*Entries = create<Entries>), ...);
}

void* allocateShared(cl_context context, cl_svm_mem_flags flags, std::size_t bytes,
                     cl_uint alignment) {
  auto* start = static_cast<char*>(next().clSVMAlloc(context, flags, bytes, alignment));
  if (start != nullptr)
    recording([&] {
      withLive([&](Live& live) {
        // Allocations that were freed by a command are noticed only now.
        live.shared.erase(live.shared.lower_bound(start), live.shared.lower_bound(start + bytes));
        live.shared[start] = {.shared = start,
                              .bytes = bytes,
                              .area = {++live.allocations, 0, {bytes, 1, 1}},
                              .flags = flags};
      });
    });
  return start;
}

void freeShared(cl_context context, void* start) {
  withLive([&](Live& live) { live.shared.erase(static_cast<const char*>(start)); });
  next().clSVMFree(context, start);
}

Span bufferSpan(cl_mem buffer, std::uint64_t number, const std::optional<Span>& parent) {
  const auto offset = property<std::size_t>(next().clGetMemObjectInfo, buffer, CL_MEM_OFFSET);
  const auto bytes = property<std::size_t>(next().clGetMemObjectInfo, buffer, CL_MEM_SIZE);
  return {.object = parent ? parent->object : buffer,
          .offset = offset,
          .bytes = bytes,
          .area = {parent ? parent->area.memory : number, offset, {bytes, 1, 1}}};
}

Span imageSpan(cl_mem object, std::uint64_t number, const std::optional<Span>& parent) {
  const auto size = [&](cl_image_info name) {
    return property<std::size_t>(next().clGetImageInfo, object, name);
  };
  plan::Extent image{size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(CL_IMAGE_DEPTH)};
  // The layers of an array are its next dimension.
  image[image[1] == 0 ? 1 : 2] += size(CL_IMAGE_ARRAY_SIZE);
  for (std::uint64_t& extent : image) extent = std::max<std::uint64_t>(extent, 1);
  const std::uint64_t row = image[0] * kPixelBytes;
  Area area{number, 0, {row, image[1], image[2]}, row, row * image[1]};
  if (parent) area = parent->area;
  if (parent && parent->image[0] == 0) {
    area.size = {image[0] * size(CL_IMAGE_ELEMENT_SIZE), image[1], 1};
    area.rowPitch = size(CL_IMAGE_ROW_PITCH);
  }
  return {.object = object, .bytes = row * image[1] * image[2], .image = image, .area = area};
}

}  // namespace

std::optional<Span> findObject(const void* handle) {
  const std::uint64_t number = withLive([&](Live& live) {
    const auto found = live.objects.find(handle);
    return found == live.objects.end() ? 0 : found->second;
  });
  if (number == 0) return std::nullopt;
  auto* object = static_cast<cl_mem>(const_cast<void*>(handle));
  const auto query = next().clGetMemObjectInfo;
  const bool isBuffer =
      property<cl_mem_object_type>(query, object, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
  auto* source = property<cl_mem>(query, object, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (source == nullptr && !isBuffer)
    source = property<cl_mem>(next().clGetImageInfo, object, CL_IMAGE_BUFFER);
  const std::optional<Span> parent = findObject(source);
  Span span = (isBuffer ? bufferSpan : imageSpan)(object, number, parent);
  span.flags = property<cl_mem_flags>(query, object, CL_MEM_FLAGS) | (parent ? parent->flags : 0);
  if (isBuffer && property<cl_bool>(query, object, CL_MEM_USES_SVM_POINTER) == CL_TRUE)
    if (const auto shared = findShared(property<void*>(query, object, CL_MEM_HOST_PTR)))
      span.flags |= shared->flags & (CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);
  return span;
}

std::optional<Span> findShared(const void* pointer) {
  const auto* address = static_cast<const char*>(pointer);
  return withLive([&](Live& live) -> std::optional<Span> {
    const auto after = live.shared.upper_bound(address);
    if (after == live.shared.begin()) return std::nullopt;
    Span span = std::prev(after)->second;
    span.origin = address - span.shared;
    return span.origin <= span.bytes ? std::optional(span) : std::nullopt;
  });
}

std::optional<std::uint32_t> findSampler(const void* handle) {
  return withLive([&](Live& live) {
    const auto found = live.samplers.find(handle);
    return found == live.samplers.end() ? std::nullopt : std::optional(found->second);
  });
}

void hookMemory(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hookCreators<&Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
               &Table::clCreateSubBuffer, &Table::clCreateFromGLBuffer, &Table::clCreateImage,
               &Table::clCreateImageWithProperties, &Table::clCreateImage2D,
               &Table::clCreateImage3D, &Table::clCreateFromGLTexture, &Table::clCreateSampler,
               &Table::clCreateSamplerWithProperties>(table);
  table.clSVMAlloc = allocateShared;
  table.clSVMFree = freeShared;
}

}  // namespace clprove::capture
