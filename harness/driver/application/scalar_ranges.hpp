#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "term/store.hpp"

namespace clprove::driver {

/// A scalar that differs between launches, with its bits in each.
struct Series {
  std::string name;
  term::Scalar scalar;
  std::vector<std::uint64_t> values;
};

/// Whether the bits of one value stand for less than those of another. NaNs are at the ends.
bool isBelow(term::Scalar scalar, std::uint64_t a, std::uint64_t b);

/// "n = 1..100", or "n = 5".
std::string describe(const Series& series);

/// A term for each series, over new inputs, so that some input gives the values of each launch.
/// They keep the bounds and the stride of an integer, and that it is a linear function of another.
std::vector<term::Term> generalise(std::span<const Series> all, term::Store& store);

}  // namespace clprove::driver
