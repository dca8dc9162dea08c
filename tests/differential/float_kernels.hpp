#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace clprove::test {

/// A seeded function of a row of floats: `T NAME(__global const T* x)`.
struct FloatFunction {
  static constexpr unsigned kRow = 8;

  std::string source;
  double low = 0;  ///< The range of its inputs.
  double high = 0;
  /// The same in more precision, worked out with no part of clprove.
  std::function<long double(std::span<const double>)> exact;
};

/// `type` is "float" or "double".
FloatFunction makeFloatFunction(std::uint64_t seed, const std::string& name,
                                const std::string& type);

}  // namespace clprove::test
