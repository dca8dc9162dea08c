#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ir/instruction.hpp"
#include "support/source_location.hpp"
#include "term/layout.hpp"

namespace clprove::ir {

struct Register {
  term::Type type;
  std::optional<std::uint64_t> constant;  ///< If set, no instruction writes the register.
};

/// A named variable, for saying where an uninitialised value came from.
struct Variable {
  std::string name;
  SourceLocation declared;
};

/// Memory that a pointer can name. Object 0 is null.
struct Object {
  Variable variable;
  Space space = Space::Private;
  term::Layout element;
  std::vector<std::uint64_t> dimensions;  ///< Of a declared array; empty for one element.
  std::uint64_t size = 0;                 ///< In bytes; for a parameter the launch decides.
  std::uint32_t alignment = 1;
  std::uint32_t bufferAlignment = 128;  ///< Of a buffer that is bound to it.
  std::optional<std::uint32_t> parameter;
  bool isRestrict = false;
  std::vector<std::uint8_t> initial;  ///< All bytes of a program-scope object; else empty.
};

struct Parameter {
  enum class Kind : std::uint8_t {
    Value,    ///< A scalar, vector, struct or sampler.
    Pointer,  ///< To an array of `layout`.
    Image,    ///< A row-major array of `layout` pixels.
  };
  /// What else a launch must provide follows the declared parameters, as Pointers.
  enum class Origin : std::uint8_t {
    Declared,
    Member,         ///< A pointer in a struct that is passed by value, named as in `m.data`.
    DynamicShared,  ///< All `extern __shared__` arrays. It takes a number of bytes.
    Variable,       ///< One that the host can write. Its buffer has the size of its object.
  };
  std::string name;
  std::string declaration;  ///< Source text that declares the same parameter.
  Kind kind = Kind::Value;
  term::Layout layout;
  Space space = Space::Private;
  bool isConst = false;
  std::uint32_t object = 0;  ///< For Pointer and Image.
  /// Set before the first instruction. For Value, one for each field of `layout`; for Image, its
  /// width, height and depth in 32 bits.
  std::vector<Reg> registers;

  Origin origin = Origin::Declared;
  std::uint32_t owner = 0;    ///< For Member: the parameter,
  std::uint32_t offset = 0;   ///< and the byte of it.
  std::string qualifiedName;  ///< For Variable.
  /// For Variable: all its bytes as the module is loaded, if nothing else in the file may set it.
  std::vector<std::uint8_t> initial;
};

/// A loop around an instruction that work-items reach together.
struct Loop {
  std::uint32_t header = 0;  ///< Its first instruction.
  Reg counter = kNoReg;      ///< The code keeps the number of finished iterations here.
};

/// An entry point, with every call inlined.
///
/// The code is laid out so that running the path with the lowest instruction index first joins
/// paths as early as possible: each loop is contiguous, its only backward edge is a Jump at its
/// end, and the one Return comes last. No register is read before it is written.
struct Function {
  std::string name;
  SourceLocation location;
  bool isKernel = false;
  bool isCuda = false;
  std::vector<Parameter> parameters;
  std::optional<std::array<std::uint64_t, 3>> requiredLocalSize;
  std::optional<std::uint64_t> largestGroup;  ///< In work-items, if the kernel bounds it.
  std::optional<std::uint32_t> requiredSubGroupSize;
  bool allowsPartialGroups = false;  ///< The local size need not divide the global size.

  std::vector<Instruction> code;
  std::vector<Register> registers;
  std::vector<Object> objects;
  std::vector<Loop> loops;
  std::vector<Site> sites;
  std::vector<Variable> variables;
  std::vector<std::string> messages;
  /// What the translation took for granted, printed with the verdict.
  std::vector<std::string> assumptions;
};

}  // namespace clprove::ir
