#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "capture/layer/layer.hpp"

namespace clprove::capture {

/// Some bytes of a buffer that is no sub-buffer, of an image or of a shared allocation.
struct Span {
  cl_mem object = nullptr;
  const char* shared = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  plan::Extent image{0, 0, 0};
  Area area;                 ///< For an image that was made from a buffer, it is in that buffer.
  std::uint64_t origin = 0;  ///< Of a pointer, in its shared allocation.
  cl_mem_flags flags = 0;
};

// An argument's bytes do not say that they are a handle, so these look among the live objects.
std::optional<Span> findObject(const void* handle);
/// The whole allocation, since a kernel may reach back from a pointer into it.
std::optional<Span> findShared(const void* pointer);
/// The sampler as the constant of OpenCL C that means the same.
std::optional<std::uint32_t> findSampler(const void* handle);

}  // namespace clprove::capture
