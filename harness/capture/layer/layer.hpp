#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <exception>
#include <string>
#include <vector>

#include "capture/journal.hpp"

/// The OpenCL layer. It lives in the application's process, so it must not change what a call
/// returns, let an exception out, or hold a lock while it waits for a device.
namespace clprove::capture {

/// The driver, or the layer below this one.
const cl_icd_dispatch& next();
const Journal& journal();
const Request& request();

/// The one object of its type. It is never destroyed, since a program may call OpenCL while it
/// exits.
template <class State>
State& immortal() {
  static auto* const state = new State;
  return *state;
}

void reportLoss(const char* cause) noexcept;

/// Does some of the layer's own work.
template <class Work>
void recording(const Work& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    reportLoss(error.what());
  }
}

/// A property of fixed size; zero if the query fails.
template <class Value, class Query, class... Keys>
Value property(Query query, Keys... keys) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
  return query(keys..., sizeof(Value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <class Element, class Query, class... Keys>
std::vector<Element> listProperty(Query query, Keys... keys) {
  constexpr std::size_t kSize = sizeof(Element[1]);
  std::size_t bytes = 0;
  if (query(keys..., 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::vector<Element> list(bytes / kSize);
  if (query(keys..., list.size() * kSize, list.data(), nullptr) != CL_SUCCESS) return {};
  return list;
}

template <class Query, class... Keys>
std::string textProperty(Query query, Keys... keys) {
  std::vector<char> text = listProperty<char>(query, keys...);
  text.push_back('\0');
  return text.data();
}

// Each of these puts its own functions into the table.
void hookDevices(cl_icd_dispatch& table);
void hookPrograms(cl_icd_dispatch& table);
void hookMemory(cl_icd_dispatch& table);
void hookKernels(cl_icd_dispatch& table);
void hookLaunches(cl_icd_dispatch& table);
void hookTransfers(cl_icd_dispatch& table);
void hookSynchronisation(cl_icd_dispatch& table);

}  // namespace clprove::capture
