#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/module.hpp"

namespace clprove::frontend {

/// The text without a byte-order mark. Throws an Error if it is empty, binary, UTF-16 or too long.
std::string_view checkedSource(const std::string& path, std::string_view text);

/// The one spelling of a path that locations and Program::includes use: no `./` and no `//`.
std::string tidyPath(std::string_view path);

/// A comment, without its delimiters, and the place of its first byte.
struct Comment {
  std::string_view text;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

std::vector<Comment> findComments(std::string_view text);
/// The line of the first C++ raw string, which OpenCL C does not have.
std::optional<std::uint32_t> findRawString(std::string_view text);
/// The names in `kernel ... void NAME(` outside comments, with no preprocessing.
std::vector<std::string> findKernelNames(std::string text);
/// The text with kernels only declared, as far as their bodies can be told without preprocessing.
/// All else keeps its line and column.
std::string withoutKernelBodies(std::string_view text);
std::vector<AllowComment> findAllowComments(const std::string& path, std::string_view text);

}  // namespace clprove::frontend
