#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontend/builtins/call.hpp"
#include "ir/graph.hpp"

namespace clprove::frontend {

using builtins::Lanes;

struct Pointer {
  ir::Reg object = ir::kNoReg;
  ir::Reg offset = ir::kNoReg;

  static Pointer of(const Lanes& lanes) { return {lanes.at(0), lanes.at(1)}; }
  [[nodiscard]] Lanes lanes() const { return {object, offset}; }
};

/// Thrown for a construct that has no lowering; it becomes an Unsupported instruction.
struct Unhandled {
  std::string message;  ///< Names the construct.
};

/// Appends instructions to the current block of a graph.
class Builder final : public builtins::Emitter {
 public:
  /// A loop around the current place.
  struct OpenLoop {
    std::uint32_t index = 0;
    ir::Reg counter = ir::kNoReg;
  };

  Builder(std::string name, SourceLocation location);

  ir::Graph graph;
  ir::BlockId block = 0;
  std::uint32_t site = 0;
  std::vector<OpenLoop> loops;

  ir::Reg newRegister(term::Type type) override { return graph.newRegister(type); }
  ir::Reg constant(term::Type type, std::uint64_t bits) override {
    return graph.constant(type, bits);
  }
  [[nodiscard]] ir::Register describe(ir::Reg reg) const override {
    return graph.function.registers[reg];
  }
  /// Throws GaveUp when the function grows past the limit.
  void append(ir::Instruction instruction) override;
  void beginIf(ir::Reg condition, std::uint8_t aux) override;
  void endIf() override;
  void unsupported(const std::string& what) override;
  std::int64_t message(const std::string& text) override;
  void assumption(const std::string& text) override;

  Lanes newRegisters(const std::vector<term::Type>& types);
  /// Appends the instruction with a new register of its type as the result.
  ir::Reg produce(ir::Instruction instruction);
  ir::Reg produce(ir::Opcode opcode, term::Type type, Lanes operands);
  ir::Reg compute(term::Op op, term::Type type, Lanes operands, std::uint8_t aux = 0);
  void assign(const Lanes& to, const Lanes& from);
  void undefine(ir::Reg reg, std::uint32_t variable);
  /// Truncates or extends an integer.
  ir::Reg resize(ir::Reg value, term::Type type, bool isSigned);
  /// The same bits in `count` lanes of another type.
  Lanes reinterpret(const Lanes& value, term::Type type, unsigned count);

  std::uint32_t newVariable(ir::Variable variable);
  Pointer newObject(ir::Object object);
  Pointer pointerTo(std::uint32_t object);
  Pointer index(Pointer base, ir::Reg index, std::int64_t stride);
  Pointer advance(Pointer base, std::int64_t bytes);
  ir::Reg addressOf(Pointer pointer);
  Pointer pointerAt(ir::Reg address);
  ir::Reg load(Pointer from, term::Type type, std::uint32_t alignment);
  void store(Pointer to, ir::Reg value, std::uint32_t alignment);
  void copy(Pointer to, Pointer from, std::uint64_t bytes, std::uint32_t alignment);
  void reset(Pointer object);
  /// Leaves a mark for expirePointers.
  void endScope(Pointer object);
  /// Behaviour is undefined unless the condition holds.
  void require(ir::Reg condition, const std::string& offence);
  void within(ir::Reg index, std::uint64_t extent);

  void jump(ir::BlockId target);
  void branch(ir::Reg condition, ir::BlockId target, ir::BlockId otherwise);

 private:
  std::vector<ir::BlockId> openIfs_;
  std::size_t instructions_ = 0;
};

}  // namespace clprove::frontend
