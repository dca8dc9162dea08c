#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "frontend/module.hpp"
#include "ir/interpreter.hpp"

namespace clprove::test {

inline Program programOf(std::string text, std::vector<std::string> options = {}) {
  return {.path = "k.cl", .text = std::move(text), .options = std::move(options)};
}

/// The function `k` of a source text.
inline ir::Function lowered(const std::string& text, std::vector<std::string> options = {}) {
  return frontend::Module(programOf(text, std::move(options))).function("k");
}

inline std::size_t count(const ir::Function& function, ir::Opcode opcode) {
  return std::count_if(function.code.begin(), function.code.end(),
                       [&](const ir::Instruction& in) { return in.opcode == opcode; });
}

/// One run of a kernel `k(global int* o, int n)` with the given body.
struct Run {
  explicit Run(const std::string& body, int n = 0, const std::string& before = {},
               std::vector<std::string> options = {})
      : function(lowered(before + "kernel void k(global int* o, int n) {" + body + "}",
                         std::move(options))),
        state(function) {
    state.run({static_cast<std::uint64_t>(n)});
  }

  /// The first elements of `o`, or none after a fault.
  [[nodiscard]] std::vector<int> out(std::size_t elements) const {
    return state.fault.empty() ? state.ints(elements) : std::vector<int>{};
  }

  ir::Function function;
  Interpreter state;
};

using Ints = std::vector<int>;
using Strings = std::vector<std::string>;

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace clprove::test
