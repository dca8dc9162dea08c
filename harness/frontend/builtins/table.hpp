#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/builtins/code.hpp"
#include "frontend/builtins/signature.hpp"

namespace clprove::frontend::builtins {

/// The operands for one lane of a result; a scalar argument serves every lane.
struct Lane {
  Reg a = ir::kNoReg;
  Reg b = ir::kNoReg;
  Reg c = ir::kNoReg;
  bool isSigned = false;  ///< Of `a`.
  bool isVector = false;
  Type result;

  [[nodiscard]] Op bySign(Op ifSigned, Op ifUnsigned) const {
    return isSigned ? ifSigned : ifUnsigned;
  }
};

/// A call, with the parameters of the overload that it names.
struct Use : Call {
  std::vector<Parameter> parameters;

  [[nodiscard]] Reg scalar(std::size_t argument) const { return arguments.at(argument).at(0); }
  [[nodiscard]] Pointer pointer(std::size_t argument) const {
    return {scalar(argument), arguments[argument].at(1)};
  }
  /// Takes the arguments before the first pointer.
  [[nodiscard]] Lane lane(unsigned index) const;
};

/// The built-ins by name and shape. A shape has a letter for each argument: `i` integers or an
/// enumeration, `f` floats, `n` either, `p` a pointer, `m` an image, `s` a sampler, `e` an event.
/// The shape `*` takes any arguments.
class Table {
 public:
  using Lowering = std::function<Lanes(Code&, const Use&)>;
  using LaneLowering = std::function<Reg(Code&, const Lane&)>;

  void add(const std::string& name, const std::string& shape, Lowering lowering);
  void addLanewise(const std::string& name, const std::string& shape, LaneLowering lowering);
  /// A lanewise built-in that is one operator on its arguments.
  void addOperator(const std::string& name, const std::string& shape, Op op, std::uint8_t aux = 0);
  /// Gives every overload of `existing` another name.
  void alias(const std::string& name, const std::string& existing);

  [[nodiscard]] const Lowering* find(std::string_view name,
                                     const std::vector<Parameter>& parameters) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Overload {
    std::string shape;
    Lowering lowering;
  };
  std::map<std::string, std::vector<Overload>, std::less<>> overloads_;
};

/// Every built-in that has a lowering.
const Table& builtinTable();

/// Lowers a call that CUDA makes; see cuda/include/clprove/primitives.h.
std::optional<Lanes> lowerCudaBuiltin(Emitter& emitter, const Call& call);
/// Lowers a call of `name`, if the table has it for the symbol's parameters.
std::optional<Lanes> lowerFrom(const Table& table, std::string_view name, Emitter& emitter,
                               const Call& call);

// One family to a file.
void addWorkItemFunctions(Table& table);
void addSynchronization(Table& table);
void addAtomics(Table& table);
void addCollectives(Table& table);
void addNonUniformFunctions(Table& table);
void addBallots(Table& table);
void addIntegerFunctions(Table& table);
void addCommonFunctions(Table& table);
void addMathFunctions(Table& table);
void addFloatPartFunctions(Table& table);
void addGeometricFunctions(Table& table);
void addRelationalFunctions(Table& table);
void addConversions(Table& table);
void addMemoryFunctions(Table& table);
void addImageFunctions(Table& table);
void addAnnotations(Table& table);
/// Comes last, as most are other names for the functions above.
void addIntrinsics(Table& table);
// These have no counterpart in OpenCL.
void addCudaAtomics(Table& table);
void addWarpFunctions(Table& table);

}  // namespace clprove::frontend::builtins
