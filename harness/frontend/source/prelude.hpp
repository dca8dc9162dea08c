#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clprove::frontend {

/// The macros (NAME=VALUE) of the device that a program is compiled for unless it names one.
std::vector<std::string> plainDeviceMacros(unsigned version);

/// The macros of optional extensions, which a plain device lacks.
std::vector<std::string> optionalExtensionMacros(unsigned version);

/// The `clang -cc1` argument that makes the language features those of the device.
std::string extensionArgument(const std::vector<std::string>& deviceMacros);

/// The text that precedes a program: the device's macros in place of Clang's, and the annotations.
/// A -D or -U among the compiler's `arguments` has the last word on a device's macro.
std::string prelude(unsigned version, const std::vector<std::string>& deviceMacros,
                    bool keepsInvariants, const std::vector<std::string>& arguments = {});

/// The annotations for a CUDA program with this text.
std::string cudaAnnotations(std::string_view source);

}  // namespace clprove::frontend
