#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "term/type.hpp"

namespace clprove::frontend::builtins {

/// What a mangled name says of one parameter. For a pointer, the rest describes what it points to.
struct Parameter {
  term::Scalar scalar;
  unsigned lanes = 1;
  std::string_view typeName;  ///< Of a type that is not a number: "ocl_image2d_ro".
  bool isPointer = false;
  bool isLocal = false;

  /// Also its alignment. A vector of three takes the room of four.
  [[nodiscard]] unsigned bytes() const { return scalar.type.bytes() * (lanes == 3 ? 4 : lanes); }
};

/// The parameters in an Itanium-mangled symbol, of the forms that built-ins have. LLVM's types do
/// not tell signed from unsigned, nor what a pointer points to.
std::optional<std::vector<Parameter>> parseParameters(std::string_view symbol);

}  // namespace clprove::frontend::builtins
