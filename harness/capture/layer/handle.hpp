#pragma once

#include "capture/layer/layer.hpp"

namespace clprove::capture {

/// Owns a reference to an OpenCL object, or null. The C++ bindings would call through the loader,
/// and so through this layer again.
template <class Object>
class Handle {
 public:
  Handle(Object object, cl_int (*release)(Object)) : object_(object), release_(release) {}
  ~Handle() {
    if (object_ != nullptr) release_(object_);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  operator Object() const { return object_; }

 private:
  Object object_;
  cl_int (*release_)(Object);
};

}  // namespace clprove::capture
