#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/function.hpp"
#include "term/evaluate.hpp"

namespace clprove::test {

/// Runs work-item 0 of a function on concrete values, up to its first fault: an oracle for the
/// lowering and the passes that shares nothing with the executor.
class Interpreter {
 public:
  /// Nothing stands for an uninitialised value.
  using Value = std::optional<std::uint64_t>;

  /// Each buffer has `bufferBytes` zeros.
  explicit Interpreter(const ir::Function& function, std::size_t bufferBytes = 256)
      : function_(function) {
    for (const ir::Register& reg : function.registers) registers_.push_back(reg.constant);
    for (const ir::Object& object : function.objects) {
      std::vector<Value>& bytes =
          memory_.emplace_back(object.initial.begin(), object.initial.end());
      object.parameter ? bytes.assign(bufferBytes, 0) : bytes.resize(object.size);
    }
  }

  /// Accesses to buffers and barriers, in order.
  std::vector<std::string> trace;
  /// Empty if the function returned.
  std::string fault;
  SourceLocation faultLocation;

  /// The values go to the registers of the parameters, in order; the rest get 0.
  void run(const std::vector<std::uint64_t>& scalars = {}, std::size_t maxTrace = 1000) {
    std::size_t next = 0;
    for (const ir::Parameter& parameter : function_.parameters) {
      for (const ir::Reg reg : parameter.registers) {
        registers_[reg] = (next < scalars.size() ? scalars[next++] : 0) & typeOf(reg).mask();
      }
    }
    try {
      while (function_.code[at_].opcode != ir::Opcode::Return) {
        if (trace.size() >= maxTrace) throw Fault{"limit"};
        step(function_.code[at_++]);
      }
    } catch (const Fault& stop) {
      fault = stop.kind;
      faultLocation = function_.sites[function_.code[at_ - 1].site].location;
    }
  }

  /// The first 32-bit elements behind the first parameter.
  [[nodiscard]] std::vector<int> ints(std::size_t count) const {
    std::vector<int> values;
    for (std::size_t index = 0; index < count; ++index) {
      values.push_back(
          static_cast<int>(read(&memory_[function_.parameters[0].object][4 * index], 4).value()));
    }
    return values;
  }

 private:
  struct Fault {
    std::string kind;
  };
  static constexpr unsigned kObjectShift = 40;

  static Value read(const Value* bytes, unsigned count) {
    std::uint64_t bits = 0;
    while (count-- > 0) {
      if (!bytes[count]) return std::nullopt;
      bits = bits << 8 | *bytes[count];
    }
    return bits;
  }

  [[nodiscard]] term::Type typeOf(ir::Reg reg) const { return function_.registers[reg].type; }

  [[nodiscard]] std::uint64_t known(ir::Reg reg) const {
    if (!registers_[reg]) throw Fault{"uninitialized"};
    return *registers_[reg];
  }

  Value* access(const char* verb, const ir::Instruction& in, std::size_t position,
                std::uint64_t bytes) {
    const std::uint64_t index = known(in.operands[position]);
    const std::uint64_t offset = known(in.operands[position + 1]);
    std::vector<Value>& object = memory_.at(index);
    if (offset > object.size() || bytes > object.size() - offset) throw Fault{"out-of-bounds"};
    if (offset % in.alignment != 0) throw Fault{"misaligned"};
    if (function_.objects[index].parameter) {
      trace.push_back(
          fmt::format("{} {}+{}:{}", verb, function_.objects[index].variable.name, offset, bytes));
    }
    return object.data() + offset;
  }

  void store(const ir::Instruction& in) {
    Value* bytes = access("write", in, 0, in.type.bytes());
    const Value value = registers_[in.operands[2]];
    if (!value && function_.objects[known(in.operands[0])].parameter) throw Fault{"uninitialized"};
    for (unsigned byte = 0; byte < in.type.bytes(); ++byte) {
      bytes[byte] = value ? Value(*value >> (8 * byte) & 0xFF) : value;
    }
  }

  [[nodiscard]] Value compute(const ir::Instruction& in) const {
    using term::Op;
    const auto operand = [&](std::size_t index) {
      return index < in.operands.size() ? registers_[in.operands[index]] : Value(0);
    };
    const std::array values{operand(0), operand(1), operand(2)};
    const auto has = [&](std::uint64_t bits) { return values[0] == bits || values[1] == bits; };
    const bool divides =
        in.op == Op::UDiv || in.op == Op::SDiv || in.op == Op::URem || in.op == Op::SRem;
    if (divides && known(in.operands[1]) == 0) throw Fault{"division-by-zero"};
    if (in.op == Op::Ite && values[0]) return values[*values[0] != 0 ? 1 : 2];
    if (in.op == Op::And && has(0)) return 0;
    if (in.op == Op::Or && has(in.type.mask())) return in.type.mask();
    if (!values[0] || !values[1] || !values[2]) return std::nullopt;
    return term::evaluateOp(in.op, in.type, typeOf(in.operands[0]), in.aux, *values[0], *values[1],
                            *values[2]);
  }

  [[nodiscard]] Value evaluate(const ir::Instruction& in) const {
    using ir::Opcode;
    if (in.opcode == Opcode::Compute) return compute(in);
    if (in.opcode == Opcode::Undefine) return std::nullopt;
    std::vector<std::uint64_t> values;
    for (const ir::Reg reg : in.operands) {
      if (!registers_[reg]) return std::nullopt;
      values.push_back(*registers_[reg]);
    }
    switch (in.opcode) {
      case Opcode::Move:
      case Opcode::Subscripted: return values[0];
      case Opcode::Index:
        return values[0] + in.immediate * static_cast<std::uint64_t>(term::signExtend(
                                              values[1], typeOf(in.operands[1]).bits()));
      case Opcode::Arbitrary:
      case Opcode::Id: return 0;
      case Opcode::AddressOf: return (values[0] << kObjectShift) + values[1];
      case Opcode::ObjectOf: return values[0] >> kObjectShift;
      case Opcode::OffsetOf: return values[0] & ((std::uint64_t{1} << kObjectShift) - 1);
      case Opcode::SameObject: return values[0] == values[1] ? 1 : 0;
      case Opcode::SpaceOf: return static_cast<std::uint64_t>(function_.objects[values[0]].space);
      default: throw Fault{"not interpreted"};
    }
  }

  void step(const ir::Instruction& in) {
    using ir::Opcode;
    switch (in.opcode) {
      case Opcode::Load:
        registers_[in.result] = read(access("read", in, 0, in.type.bytes()), in.type.bytes());
        break;
      case Opcode::Store: store(in); break;
      case Opcode::Copy: {
        const Value* from = access("read", in, 2, in.immediate);
        const std::vector<Value> bytes(from, from + in.immediate);
        std::copy(bytes.begin(), bytes.end(), access("write", in, 0, in.immediate));
        break;
      }
      case Opcode::Fill:
        std::fill_n(access("write", in, 0, in.immediate), in.immediate, registers_[in.operands[2]]);
        break;
      case Opcode::Reset: memory_[in.immediate].assign(memory_[in.immediate].size(), {}); break;
      case Opcode::Within: {
        const std::int64_t index =
            term::signExtend(known(in.operands[0]), typeOf(in.operands[0]).bits());
        if (index < 0 || index >= in.immediate) throw Fault{"out-of-bounds"};
        break;
      }
      case Opcode::Barrier:
        trace.emplace_back("barrier");
        for (const std::uint32_t loop : in.iterations) {
          trace.back() += fmt::format(" {}", known(function_.loops[loop].counter));
        }
        break;
      case Opcode::Assume:
      case Opcode::Assert:
      case Opcode::Ensure:
        if (known(in.operands[0]) == 0)
          throw Fault{in.opcode == Opcode::Assume ? "excluded" : "assertion"};
        break;
      case Opcode::Unsupported: throw Fault{"unsupported: " + function_.messages[in.immediate]};
      case Opcode::Jump: at_ = in.target; break;
      case Opcode::Branch: at_ = known(in.operands[0]) != 0 ? in.target : in.otherwise; break;
      default: {
        const Value value = evaluate(in);
        registers_[in.result] = value;
      }
    }
  }

  const ir::Function& function_;
  std::vector<Value> registers_;
  std::vector<std::vector<Value>> memory_;
  std::uint32_t at_ = 0;
};

}  // namespace clprove::test
