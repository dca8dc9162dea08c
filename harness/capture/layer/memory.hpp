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
};

// An argument's bytes do not say that they are a handle, so these look among the live objects.
std::optional<Span> findObject(const void* handle);
/// From the pointer to the end of its allocation.
std::optional<Span> findShared(const void* pointer);
/// The sampler as the constant of OpenCL C that means the same.
std::optional<std::uint32_t> findSampler(const void* handle);

/// Waits for the events and for the queue, and copies the bytes of a span that is no image.
std::optional<std::string> readSpan(cl_command_queue queue, const Span& span, cl_uint eventCount,
                                    const cl_event* events);

}  // namespace clprove::capture
