#include "ir/random_graph.hpp"

#include <random>

namespace clprove::test {

using namespace ir;
using term::kBool;
using term::kI32;
using term::kI64;
using term::Op;

namespace {

constexpr std::uint32_t kBuffer = 1;
constexpr std::uint32_t kFirstPrivate = 2;
constexpr std::uint32_t kPrivates = 2;
constexpr std::uint32_t kCells = 3;

class Generator {
 public:
  explicit Generator(std::uint32_t seed) : random_(seed) {}

  Graph generate() {
    declare();
    const std::uint32_t blocks = 3 + below(10);
    for (std::uint32_t count = 0; count < blocks; ++count) graph_.newBlock();
    initialise();
    for (block_ = 1; block_ + 1 < blocks; ++block_) {
      for (std::uint32_t count = below(5); count > 0; --count) statement();
      leave(blocks);
    }
    for (std::uint32_t index = 0; index < variables_.size(); ++index) {
      store(constant(kBuffer), graph_.constant(kI64, 4 * index), variables_[index]);
    }
    append({.opcode = Opcode::Return});
    return std::move(graph_);
  }

 private:
  std::uint32_t below(std::size_t bound) { return random_() % bound; }
  template <typename T>
  T among(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  Reg constant(std::uint64_t bits) { return graph_.constant(kI32, bits); }
  void append(Instruction instruction) {
    graph_.blocks[block_].code.push_back(std::move(instruction));
  }

  Reg produce(Instruction instruction) {
    const Reg result = instruction.result = graph_.newRegister(instruction.type);
    append(std::move(instruction));
    return result;
  }

  Reg compute(Op op, term::Type type, std::vector<Reg> operands) {
    return produce(
        {.opcode = Opcode::Compute, .operands = std::move(operands), .type = type, .op = op});
  }

  void store(Reg object, Reg offset, Reg value) {
    append({.opcode = Opcode::Store,
            .operands = {object, offset, value},
            .type = kI32,
            .alignment = 4});
  }

  void declare() {
    Function& function = graph_.function;
    const term::Layout cell = term::Layout::of({kI32}, "int");
    function.sites.emplace_back();
    function.variables.emplace_back();
    function.loops.emplace_back();
    function.objects = {{}, {.variable = {"out"}, .space = Space::Global, .parameter = 0}};
    function.objects.resize(
        kFirstPrivate + kPrivates,
        {.element = cell, .dimensions = {kCells}, .size = 4 * kCells, .alignment = 4});
    inputs_ = {graph_.newRegister(kI32), graph_.newRegister(kI32)};
    function.parameters = {{.kind = Parameter::Kind::Pointer, .object = kBuffer},
                           {.registers = inputs_}};
    for (int count = 0; count < 4; ++count) variables_.push_back(graph_.newRegister(kI32));
    flag_ = graph_.newRegister(kBool);
    pointer_ = graph_.newRegister(kI32);
    counter_ = graph_.newRegister(kI32);
  }

  void initialise() {
    for (const Reg variable : variables_)
      append(graph_.move(variable, below(2) == 0 ? among(inputs_) : literal(), 0));
    append(graph_.move(flag_, graph_.constant(kBool, below(2)), 0));
    append(graph_.move(pointer_, constant(kFirstPrivate), 0));
    append(graph_.move(counter_, constant(0), 0));
    for (std::uint32_t object = kFirstPrivate; object < kFirstPrivate + kPrivates; ++object) {
      append({.opcode = Opcode::Fill,
              .operands = {constant(object), graph_.constant(kI64, 0),
                           graph_.constant(term::kI8, below(3))},
              .immediate = 4 * kCells});
    }
    append(jumpTo(1, 0));
  }

  Reg literal() { return constant(among<std::uint64_t>({0, 0, 1, 1, 2, 3, ~0U, 1U << 31})); }

  Reg condition(int depth) {
    switch (below(5)) {
      case 0: return flag_;
      case 1: return compute(Op::Xor, kBool, {condition(depth), graph_.constant(kBool, below(2))});
      default:
        return compute(among<Op>({Op::Eq, Op::Ne, Op::Slt, Op::Ule}), kBool,
                       {value(depth), value(0)});
    }
  }

  Reg privateObject() {
    return below(12) == 0 ? pointer_ : constant(kFirstPrivate + below(kPrivates));
  }

  Reg offset() {
    if (below(10) != 0)
      return graph_.constant(kI64, 4 * below(below(20) == 0 ? kCells + 1 : kCells));
    const Reg index = compute(Op::SExt, kI64, {compute(Op::And, kI32, {value(0), constant(1)})});
    Reg result = graph_.constant(kI64, 0);
    for (const Reg step : {index, constant(1), constant(~0U)}) {
      result = produce(
          {.opcode = Opcode::Index, .operands = {result, step}, .type = kI64, .immediate = 4});
    }
    return result;
  }

  Reg value(int depth) {
    if (depth == 0) return below(3) == 0 ? literal() : among(below(3) == 0 ? inputs_ : variables_);
    switch (below(9)) {
      case 0: return compute(among<Op>({Op::ZExt, Op::SExt}), kI32, {condition(depth - 1)});
      case 1: return compute(Op::Ite, kI32, {condition(depth - 1), value(depth - 1), value(0)});
      case 2:
        return produce({.opcode = Opcode::Load,
                        .operands = {privateObject(), offset()},
                        .type = kI32,
                        .alignment = 4});
      case 3: {
        const Reg narrow = compute(Op::Extract, term::kI8, {value(depth - 1)});
        const Reg middle = compute(among<Op>({Op::ZExt, Op::SExt}), term::kI16, {narrow});
        return compute(Op::Extract, kI32,
                       {compute(among<Op>({Op::ZExt, Op::SExt}), kI64, {middle})});
      }
      default:
        return compute(among<Op>({Op::Add, Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor,
                                  Op::Shl, Op::AShr, Op::SMin, below(4) == 0 ? Op::SDiv : Op::Sub}),
                       kI32, {value(depth - 1), value(depth - 1)});
    }
  }

  void rareStatement() {
    const std::uint32_t object = kFirstPrivate + below(kPrivates);
    switch (below(5)) {
      case 0:
        return append({.opcode = Opcode::Undefine, .result = among(variables_), .type = kI32});
      case 1: return append({.opcode = Opcode::Reset, .immediate = object});
      case 2: return append(graph_.move(pointer_, constant(object), 0));
      default:
        return append({.opcode = Opcode::Copy,
                       .operands = {privateObject(), graph_.constant(kI64, 4 * below(2)),
                                    privateObject(), graph_.constant(kI64, 0)},
                       .immediate = 8,
                       .alignment = 4});
    }
  }

  void statement() {
    switch (below(9)) {
      case 0: return rareStatement();
      case 1:
        return append(
            graph_.move(flag_, below(2) == 0 ? condition(1) : graph_.constant(kBool, below(2)), 0));
      case 2: {
        const Reg object = privateObject();
        const Reg at = offset();
        return store(object, at, value(1));
      }
      case 3: return store(constant(kBuffer), graph_.constant(kI64, 16 + 4 * below(4)), value(1));
      default: {
        const Reg result = value(static_cast<int>(below(3)));
        return append(graph_.move(among(variables_), result, 0));
      }
    }
  }

  void leave(std::uint32_t blocks) {
    const BlockId forward = block_ + 1 + below(std::min(blocks - block_ - 1, 3U));
    const BlockId any = 1 + below(blocks - 1);
    if (below(4) == 0) return append(jumpTo(forward, 0));
    if (any <= block_) {
      append({.opcode = Opcode::Barrier, .operands = {constant(1), counter_}, .iterations = {0}});
      append(graph_.move(counter_, compute(Op::Add, kI32, {counter_, constant(1)}), 0));
    }
    append({.opcode = Opcode::Branch,
            .operands = {condition(0)},
            .target = any,
            .otherwise = forward});
  }

  std::mt19937 random_;
  Graph graph_;
  BlockId block_ = 0;
  std::vector<Reg> inputs_;
  std::vector<Reg> variables_;
  Reg flag_ = kNoReg;
  Reg pointer_ = kNoReg;
  Reg counter_ = kNoReg;
};

}  // namespace

Graph randomGraph(std::uint32_t seed) { return Generator(seed).generate(); }

}  // namespace clprove::test
