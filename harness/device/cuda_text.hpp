#pragma once

#include <string>
#include <string_view>

namespace clprove::device {

/// The text of a run file's CUDA source as NVRTC can build it. That has no host, no C library and
/// no `std`, so what the text uses of those is declared before it, and so is what the macros of
/// clprove's and the system's headers have left in it.
std::string textForNvrtc(std::string_view text);

/// The address of a kernel or a variable. An overload's name ends in its parameters.
std::string nameExpression(std::string name);

}  // namespace clprove::device
