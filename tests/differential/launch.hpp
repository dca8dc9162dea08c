#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace clprove::test {

using Cells = std::vector<std::uint64_t>;
/// The cells of each buffer of a launch.
using Memory = std::vector<Cells>;

struct Buffer {
  term::Scalar scalar;
  std::uint64_t count = 0;
  plan::Extent image{0, 0, 0};  ///< Of an image, whose cells are four to a pixel.
  bool isArray = false;         ///< The third extent counts layers of 2D images.
};

/// A kernel that takes only buffers. Every implementation can run it.
struct Launch {
  std::string source;
  std::string kernel;
  std::uint64_t global = 1;
  std::uint64_t local = 1;
  std::vector<Buffer> buffers;
  // Oclgrind is given neither of these.
  std::optional<plan::Geometry> grid;  ///< In place of `global` and `local`.
  std::vector<std::string> options;

  [[nodiscard]] plan::Geometry geometry() const {
    return grid.value_or(plan::Geometry{.global = {global, 1, 1}, .local = {{local, 1, 1}}});
  }
};

std::vector<std::uint8_t> toBytes(term::Type type, const Cells& cells);
Cells toCells(term::Type type, const std::vector<std::uint8_t>& bytes);

/// A number from the environment.
std::uint64_t setting(const char* name, std::uint64_t otherwise);

}  // namespace clprove::test
