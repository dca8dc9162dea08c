#include "frontend/builtins/table.hpp"

#include <algorithm>
#include <array>

namespace clprove::frontend::builtins {
namespace {

bool fits(char letter, const Parameter& parameter) {
  if (parameter.isPointer) return letter == 'p';
  if (parameter.typeName.starts_with("ocl_image")) return letter == 'm';
  if (parameter.typeName == "ocl_sampler") return letter == 's';
  if (parameter.typeName == "ocl_event") return letter == 'e';
  return letter == 'n' || letter == (parameter.scalar.type.isFloat() ? 'f' : 'i');
}

/// For a symbol that is not mangled, the registers are all there is to go by.
std::vector<Parameter> parametersOfArguments(const Emitter& emitter, const Call& call) {
  std::vector<Parameter> parameters;
  for (const Lanes& argument : call.arguments) {
    auto& parameter = parameters.emplace_back();
    parameter.lanes = static_cast<unsigned>(argument.size());
    if (!argument.empty()) parameter.scalar.type = emitter.describe(argument[0]).type;
  }
  return parameters;
}

/// False for a user's function that is only declared, and happens to have a built-in's name.
bool mayBeUnmangled(std::string_view symbol) {
  return symbol.starts_with("llvm.") || symbol.starts_with("__") || symbol == "printf";
}

}  // namespace

Lane Use::lane(unsigned index) const {
  std::array<Reg, 3> operands{ir::kNoReg, ir::kNoReg, ir::kNoReg};
  for (std::size_t i = 0; i < arguments.size() && !parameters[i].isPointer; ++i)
    operands.at(i) = arguments[i].at(arguments[i].size() == 1 ? 0 : index);
  return {operands[0],     operands[1], operands[2], parameters.at(0).scalar.isSigned,
          resultLanes > 1, resultType};
}

void Table::add(const std::string& name, const std::string& shape, Lowering lowering) {
  overloads_[name].push_back({shape, std::move(lowering)});
}

void Table::addLanewise(const std::string& name, const std::string& shape, LaneLowering lowering) {
  add(name, shape, [lowering = std::move(lowering)](Code& code, const Use& use) {
    Lanes result(use.resultLanes);
    for (unsigned i = 0; i < use.resultLanes; ++i) result[i] = lowering(code, use.lane(i));
    return result;
  });
}

void Table::addOperator(const std::string& name, const std::string& shape, Op op,
                        std::uint8_t aux) {
  addLanewise(name, shape, [op, aux, arity = shape.size()](Code& code, const Lane& x) {
    Lanes operands{x.a, x.b, x.c};
    operands.resize(arity);
    return code.compute(op, x.result, operands, aux);
  });
}

void Table::alias(const std::string& name, const std::string& existing) {
  overloads_[name] = overloads_.at(existing);
}

const Table::Lowering* Table::find(std::string_view name,
                                   const std::vector<Parameter>& parameters) const {
  const auto named = overloads_.find(name);
  if (named == overloads_.end()) return nullptr;
  for (const auto& [shape, lowering] : named->second)
    if (shape == "*" ||
        std::equal(shape.begin(), shape.end(), parameters.begin(), parameters.end(), fits))
      return &lowering;
  return nullptr;
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> all;
  all.reserve(overloads_.size());
  for (const auto& entry : overloads_) all.push_back(entry.first);
  return all;
}

const Table& builtinTable() {
  static const Table table = [] {
    Table all;
    for (const auto addFamily :
         {addWorkItemFunctions, addSynchronization, addAtomics, addCollectives,
          addNonUniformFunctions, addBallots, addIntegerFunctions, addCommonFunctions,
          addMathFunctions, addFloatPartFunctions, addGeometricFunctions, addRelationalFunctions,
          addConversions, addMemoryFunctions, addImageFunctions, addAnnotations, addIntrinsics})
      addFamily(all);
    return all;
  }();
  return table;
}

std::optional<Lanes> lowerFrom(const Table& table, std::string_view name, Emitter& emitter,
                               const Call& call) {
  auto parameters = call.symbol.starts_with("_Z") ? parseParameters(call.symbol)
                                                  : parametersOfArguments(emitter, call);
  if (!parameters || parameters->size() != call.arguments.size()) return std::nullopt;
  const auto* lowering = table.find(name, *parameters);
  if (lowering == nullptr) return std::nullopt;
  Code code(emitter, name);
  return (*lowering)(code, Use{call, std::move(*parameters)});
}

std::optional<Lanes> lowerBuiltin(Emitter& emitter, const Call& call) {
  if (call.isCuda) return lowerCudaBuiltin(emitter, call);
  if (!call.symbol.starts_with("_Z") && !mayBeUnmangled(call.symbol)) return std::nullopt;
  return lowerFrom(builtinTable(), sourceName(call.symbol), emitter, call);
}

}  // namespace clprove::frontend::builtins
