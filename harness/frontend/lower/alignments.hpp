#pragma once

#include <cstdint>
#include <map>

#include "ir/function.hpp"

namespace clprove::frontend {

/// CUDA's authors read arrays through wider types than they declare, and count on their compiler to
/// align them. A proof may too, but says so.
class Alignments {
 public:
  static constexpr std::uint32_t kWidest = 16;

  /// Aligns the object with this number as far as its size allows.
  void raise(ir::Object& object, std::size_t number);
  /// Adds an assumption for each of those on whose alignment the optimised code may rely.
  void noteReliance(ir::Function& function) const;

 private:
  std::map<std::size_t, std::uint32_t> declared_;
};

}  // namespace clprove::frontend
