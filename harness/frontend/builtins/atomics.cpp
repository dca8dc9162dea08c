#include "frontend/builtins/ordering.hpp"
#include "frontend/builtins/table.hpp"
#include "frontend/lower/spaces.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::AtomicOp;
using ir::Order;
using ir::Scope;

/// An operation on the cell that the first argument points to. Float cells are handled as bits.
class Access {
 public:
  Access(Code& code, const Use& use, AtomicOp operation, const Lanes& values, Op op = Op::Const)
      : code_(code), use_(use), cell_(use.parameters[0].scalar) {
    if (!cell_.isSigned && operation == AtomicOp::SMin) operation = AtomicOp::UMin;
    if (!cell_.isSigned && operation == AtomicOp::SMax) operation = AtomicOp::UMax;
    instruction_ = {.opcode = ir::Opcode::Atomic,
                    .operands = use.arguments[0],
                    .type = Type::integer(cell_.type.bits()),
                    .op = op,
                    .alignment = cell_.type.bytes(),
                    .atomic = operation,
                    .scope = Scope::Device};
    for (const Reg value : values) instruction_.operands.push_back(code.bitsOf(value));
  }

  void failWhere(Reg condition) { instruction_.operands.push_back(condition); }

  /// Returns the old value, or any value if it is not `wanted`.
  Reg emit(bool wanted) {
    return code_.bitcast(run(wanted).value_or(code_.constant(instruction_.type, 0)), cell_.type);
  }

  /// Likewise, for the forms of OpenCL 2.0. Their orders and scope follow the `plain` arguments.
  Reg emitOrdered(bool wanted, std::size_t plain) {
    std::size_t next = plain;
    const auto argumentOr = [&](unsigned otherwise) {
      return next < use_.arguments.size() ? use_.scalar(next++)
                                          : code_.constant(term::kI32, otherwise);
    };
    const Reg order = argumentOr(kSequential);
    const Reg failureOrder = instruction_.atomic == AtomicOp::CompareExchange
                                 ? argumentOr(kSequential)
                                 : code_.constant(term::kI32, kRelaxed);
    Reg scope = argumentOr(kDeviceScope);
    if (const auto given = code_.known(scope); use_.isCuda && given && *given >= kAnywhere) {
      instruction_.aux = kMayBeOwn;
      scope = code_.constant(term::kI32, *given - kAnywhere);
    }

    const Reg old = code_.variable(code_.constant(instruction_.type, 0));
    forOrder(code_, order, [&](Order onSuccess) {
      forOrder(code_, failureOrder, [&](Order onFailure) {
        forScope(code_, scope, [&](Scope within) {
          requireValid(onSuccess, onFailure);
          instruction_.order = onSuccess;
          instruction_.failureOrder = onFailure;
          instruction_.scope = within;
          if (const auto value = run(wanted)) code_.assign(old, *value);
        });
      });
    });
    return code_.bitcast(old, cell_.type);
  }

 private:
  // The values of Clang's enumerators.
  static constexpr unsigned kRelaxed = 0;
  static constexpr unsigned kSequential = 5;
  static constexpr unsigned kDeviceScope = 2;
  static constexpr unsigned kAnywhere = 8;  ///< See clprove/primitives.h.

  void requireValid(Order onSuccess, Order onFailure) {
    const auto forbid = [&](bool isBroken, const char* what) {
      code_.require(code_.constant(term::kBool, isBroken ? 0 : 1), what);
    };
    const auto is = [](Order order, Order half) {
      return order == half || order == Order::AcquireRelease;
    };
    const AtomicOp operation = instruction_.atomic;
    forbid(operation == AtomicOp::Store && is(onSuccess, Order::Acquire), "an order that acquires");
    forbid(operation == AtomicOp::Load && is(onSuccess, Order::Release), "an order that releases");
    forbid(is(onFailure, Order::Release), "an order for failure that releases");
    forbid((onFailure == Order::Sequential && onSuccess != Order::Sequential) ||
               (onFailure == Order::Acquire && onSuccess == Order::Relaxed),
           "a stronger order for failure than for success");
  }

  std::optional<Reg> run(bool wanted) {
    if (wanted) return code_.define(instruction_);
    code_.append(instruction_);
    return std::nullopt;
  }

  Code& code_;
  const Use& use_;
  term::Scalar cell_;
  ir::Instruction instruction_;
};

Lanes legacy(Code& code, const Use& use, AtomicOp operation, const Lanes& values) {
  if (!use.parameters[0].isLocal)
    code.assumption("OpenCL 1.2 atomics on global memory are atomic across work-groups");
  return {Access(code, use, operation, values).emit(use.resultIsUsed)};
}

/// A weak exchange may fail though the values are equal, and then leaves the cell as it was.
Lanes compareExchange(Code& code, const Use& use, bool isWeak) {
  const Pointer wanted = use.pointer(1);
  const Type type = code.type(use.scalar(2));
  const Reg expected = code.load(wanted, type, type.bytes());
  if (isWeak) code.assumption("a weak compare-exchange does not fail spuriously for ever");
  const Reg givesUp =
      isWeak ? code.define({.opcode = ir::Opcode::Arbitrary, .type = term::kBool, .immediate = 1})
             : code.constant(term::kBool, 0);
  Access access(code, use, AtomicOp::CompareExchange,
                {code.ite(givesUp, expected, use.scalar(2)), expected});
  if (isWeak) access.failWhere(givesUp);
  const Reg old = access.emitOrdered(true, 3);
  const Reg matched = code.test(Op::Eq, code.bitsOf(old), code.bitsOf(expected));
  code.when(code.negate(matched), [&] { code.store(wanted, old, type.bytes()); });
  return {code.resize(code.ite(givesUp, code.integerLike(matched, 0), matched), use.resultType)};
}

/// Adds NAME, and NAME_explicit with `orders` memory orders and an optional scope.
void addOrdered(Table& table, const std::string& name, const std::string& shape,
                const Table::Lowering& lowering, std::size_t orders = 1) {
  table.add(name, shape, lowering);
  table.add(name + "_explicit", shape + std::string(orders, 'i'), lowering);
  table.add(name + "_explicit", shape + std::string(orders + 1, 'i'), lowering);
}

void addLegacyAtomics(Table& table) {
  const auto add = [&](const std::string& name, const char* shape,
                       const Table::Lowering& lowering) {
    table.add("atomic_" + name, shape, lowering);
    table.add("atom_" + name, shape, lowering);
  };
  const auto update = [&](const char* name, AtomicOp operation, const char* shape = "pi") {
    add(name, shape, [operation](Code& code, const Use& use) {
      return legacy(code, use, operation, {use.scalar(1)});
    });
  };
  const auto step = [&](const char* name, AtomicOp operation) {
    add(name, "p", [operation](Code& code, const Use& use) {
      return legacy(code, use, operation, {code.constant(use.resultType, 1)});
    });
  };
  update("add", AtomicOp::Add);
  update("sub", AtomicOp::Sub);
  update("and", AtomicOp::And);
  update("or", AtomicOp::Or);
  update("xor", AtomicOp::Xor);
  update("min", AtomicOp::SMin);
  update("max", AtomicOp::SMax);
  update("xchg", AtomicOp::Exchange, "pn");
  step("inc", AtomicOp::Add);
  step("dec", AtomicOp::Sub);
  add("cmpxchg", "pii", [](Code& code, const Use& use) {
    return legacy(code, use, AtomicOp::CompareExchange, {use.scalar(2), use.scalar(1)});
  });
}

void addOrderedAtomics(Table& table) {
  const auto update = [&](const char* name, AtomicOp operation, const char* shape = "pi") {
    addOrdered(table, name, shape, [operation](Code& code, const Use& use) {
      const bool wanted = use.resultLanes != 0 && use.resultIsUsed;
      return Lanes(use.resultLanes,
                   Access(code, use, operation, {use.scalar(1)}).emitOrdered(wanted, 2));
    });
  };
  update("atomic_fetch_add", AtomicOp::Add);
  update("atomic_fetch_sub", AtomicOp::Sub);
  update("atomic_fetch_and", AtomicOp::And);
  update("atomic_fetch_or", AtomicOp::Or);
  update("atomic_fetch_xor", AtomicOp::Xor);
  update("atomic_fetch_min", AtomicOp::SMin);
  update("atomic_fetch_max", AtomicOp::SMax);
  update("atomic_exchange", AtomicOp::Exchange, "pn");
  update("atomic_store", AtomicOp::Store, "pn");
  addOrdered(table, "atomic_load", "p", [](Code& code, const Use& use) {
    return Lanes{Access(code, use, AtomicOp::Load, {}).emitOrdered(true, 1)};
  });
  for (const bool isWeak : {false, true})
    addOrdered(
        table, isWeak ? "atomic_compare_exchange_weak" : "atomic_compare_exchange_strong", "ppn",
        [isWeak](Code& code, const Use& use) { return compareExchange(code, use, isWeak); }, 2);

  addOrdered(table, "atomic_flag_test_and_set", "p", [](Code& code, const Use& use) {
    const Reg old = Access(code, use, AtomicOp::Exchange, {code.constant(term::kI32, 1)})
                        .emitOrdered(use.resultIsUsed, 1);
    return Lanes{code.resize(code.isNonZero(old), use.resultType)};
  });
  addOrdered(table, "atomic_flag_clear", "p", [](Code& code, const Use& use) {
    Access(code, use, AtomicOp::Store, {code.constant(term::kI32, 0)}).emitOrdered(false, 1);
    return Lanes{};
  });
  // Initialisation is not atomic.
  table.add("atomic_init", "pn", [](Code& code, const Use& use) {
    code.store(use.pointer(0), use.scalar(1), use.parameters[0].bytes());
    return Lanes{};
  });
}

/// Those of cl_ext_float_atomics. A subtraction adds the negation, so that it commutes with sums.
void addFloatAtomics(Table& table) {
  const auto update = [&](const char* name, Op op, bool negates = false) {
    addOrdered(table, name, "pf", [op, negates](Code& code, const Use& use) {
      if (op != Op::FAdd) code.assumption("no atomic minimum or maximum meets a signalling NaN");
      const Reg value = negates ? code.apply(Op::FNeg, use.scalar(1)) : use.scalar(1);
      return Lanes{
          Access(code, use, AtomicOp::FloatUpdate, {value}, op).emitOrdered(use.resultIsUsed, 2)};
    });
  };
  update("atomic_fetch_add", Op::FAdd);
  update("atomic_fetch_sub", Op::FAdd, true);
  update("atomic_fetch_min", Op::FMin);
  update("atomic_fetch_max", Op::FMax);
}

}  // namespace

void addCudaAtomics(Table& table) {
  table.add("atomic_cas_explicit", "pnniii", [](Code& code, const Use& use) {
    return Lanes{Access(code, use, AtomicOp::CompareExchange, {use.scalar(2), use.scalar(1)})
                     .emitOrdered(true, 3)};
  });
  // With the largest limit they count as the type does, which commutes.
  const auto wrap = [&](const char* name, AtomicOp operation, AtomicOp plain) {
    table.add(name, "piii", [operation, plain](Code& code, const Use& use) {
      const Reg limit = use.scalar(1);
      const bool isPlain = code.known(limit) == code.type(limit).mask();
      return Lanes{Access(code, use, isPlain ? plain : operation,
                          {isPlain ? code.integerLike(limit, 1) : limit})
                       .emitOrdered(true, 2)};
    });
  };
  wrap("atomic_wrap_up_explicit", AtomicOp::WrapUp, AtomicOp::Add);
  wrap("atomic_wrap_down_explicit", AtomicOp::WrapDown, AtomicOp::Sub);
}

void addAtomics(Table& table) {
  addFloatAtomics(table);
  addLegacyAtomics(table);
  addOrderedAtomics(table);
}

}  // namespace clprove::frontend::builtins
