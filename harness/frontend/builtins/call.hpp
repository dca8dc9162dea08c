#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/function.hpp"

namespace clprove::frontend::builtins {

/// Where the code of a built-in goes: the place of its call in the function being lowered.
class Emitter {
 public:
  virtual ~Emitter() = default;

  virtual ir::Reg newRegister(term::Type type) = 0;
  virtual ir::Reg constant(term::Type type, std::uint64_t bits) = 0;
  [[nodiscard]] virtual ir::Register describe(ir::Reg reg) const = 0;

  /// Fills in `site` and `iterations`. Never given a Jump, Branch or Return.
  virtual void append(ir::Instruction instruction) = 0;
  /// What is appended until the matching `endIf` runs only where the condition holds. Pairs nest.
  /// `aux` is that of the Branch.
  virtual void beginIf(ir::Reg condition, std::uint8_t aux) = 0;
  virtual void endIf() = 0;

  /// Appends an Unsupported instruction that names this.
  virtual void unsupported(const std::string& what) = 0;
  /// The index of the text in Function::messages.
  virtual std::int64_t message(const std::string& text) = 0;
  /// Adds to Function::assumptions, unless the text is there already.
  virtual void assumption(const std::string& text) = 0;
};

/// The registers of one value:
/// - a scalar or vector: one a lane;
/// - a pointer: its object and offset; an integer of 128 bits: its low and high word;
/// - an image: its object, width, height and depth. A pixel is four 32-bit channels, and the
///   layers of an array count as the dimension after the image's last;
/// - a sampler: its 32 bits; an event: its 64 bits.
using Lanes = std::vector<ir::Reg>;

/// A call to a function that the program does not define.
struct Call {
  std::string_view symbol;  ///< As in the LLVM module: "_Z3maxii", "printf", "llvm.fmuladd.f32".
  std::vector<Lanes> arguments;
  term::Type resultType;     ///< Of one lane; ignored for a pointer and for no result.
  unsigned resultLanes = 0;  ///< 0 for no result, 2 for a pointer.
  bool resultIsUsed = true;
  bool isCuda = false;  ///< Only the C library and the primitives of our headers are built in.
};

/// Emits the code of a built-in and returns its result, or emits nothing and returns nothing if
/// there is no such built-in. Writes no argument register. A result register may be a constant,
/// an argument's, or stand for several lanes.
std::optional<Lanes> lowerBuiltin(Emitter& emitter, const Call& call);

/// The name that the source uses for a symbol: "max" for "_Z3maxii".
std::string_view sourceName(std::string_view symbol);

}  // namespace clprove::frontend::builtins
