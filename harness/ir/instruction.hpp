#pragma once

#include <cstdint>
#include <vector>

#include "term/op.hpp"
#include "term/type.hpp"

namespace clprove::ir {

/// A mutable, typed, scalar register. A vector is a register a lane. A pointer is two: a 32-bit
/// index into Function::objects and a signed 64-bit byte offset.
using Reg = std::uint32_t;
inline constexpr Reg kNoReg = ~Reg{0};

/// The comments list the operands.
enum class Opcode : std::uint8_t {
  Move,  ///< value
  /// One to three, for `op` and `aux`. Division and remainder fault on 0 and give an unspecified
  /// value for the signed minimum over -1.
  Compute,
  Index,     ///< offset, index: offset + sign-extended index * `immediate`, in 64 bits.
  Undefine,  ///< The result is uninitialised; `immediate` indexes Function::variables.
  /// The result is initialised, to any value. With `immediate` 1, it says whether the weak
  /// compare-exchange that follows fails spuriously.
  Arbitrary,
  /// Any value, but the same one throughout; `immediate` indexes its name in Function::messages.
  DeviceConstant,
  Id,  ///< dimension (32 bits, any value): the 64-bit answer to `query`.

  Load,   ///< object, offset; the address is a multiple of `alignment`. Whole bytes only.
  Store,  ///< object, offset, value; likewise.
  Copy,   ///< to object, to offset, from object, from offset: `immediate` bytes, both aligned.
  Fill,   ///< object, offset, byte: `immediate` bytes.
  Reset,  ///< Private object `immediate` becomes uninitialised.
  /// index (signed): out of bounds unless it is from 0 to below `immediate`. For the subscripts
  /// that the bounds of an object do not cover: inner dimensions, members and lanes.
  Within,
  /// value, condition: the value that such a subscript chose. If its fault is waived, any value
  /// where the condition says that it was out of bounds.
  Subscripted,

  AddressOf,   ///< object, offset: the pointer as a 64-bit integer, as memory holds it.
  ObjectOf,    ///< address: the object of a pointer held as an integer.
  OffsetOf,    ///< address: its offset.
  SameObject,  ///< object, object: two parameters may name one buffer, or null.
  SpaceOf,     ///< object: its Space, in 32 bits.

  /// object, offset[, value[, expected[, fails]]]: does `atomic` on a cell of `type`. The result is
  /// the old value, and kNoReg if nothing uses it. Where a weak compare-exchange `fails`, its value
  /// is the expected one, and `failureOrder` holds.
  Atomic,
  Fence,  ///< Orders `spaces` by `order` within `scope`, and waits for nobody.

  // All work-items of `scope` must reach these together, with equal `iterations`.
  Barrier,  ///< spaces (32 bits of Spaces, equal for all).
  /// value[, lane]: `collective` over the values, by `op`. Orders no memory. A reduction and a scan
  /// have the identity as their second operand; Broadcast and Shuffle a 64-bit linear id in
  /// `scope`.
  Collective,
  /// to object, to offset, from object, from offset, then in 64 bits and in elements of
  /// `immediate` bytes: count, to stride, from stride, and an event to join or 0; all equal for
  /// the group. The result is the 64-bit event.
  AsyncCopy,
  Wait,  ///< event (64 bits), one for each instruction; 0 waits for nothing.

  Assume,  ///< condition: inputs for which it is false here are left out of the proof.
  Assert,  ///< condition: a safety property.
  /// condition: behaviour is undefined without it; `immediate` indexes Function::messages.
  Require,
  Ensure,  ///< condition: a claim about the result.
  /// False in each run. A branch on it leads to the code that works out a Hint.
  Hinting,
  Hint,  ///< condition: a guess at what the loop around it keeps true.
  /// Reaching it makes the verdict `unknown`; `immediate` indexes Function::messages.
  Unsupported,

  Jump,    ///< To `target`.
  Branch,  ///< condition: to `target` if it holds, or else to `otherwise`.
  Return,
};

enum class Query : std::uint8_t {
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  LocalSize,
  EnqueuedLocalSize,
  GroupCount,
  GlobalOffset,
  Dimensions,
  SubGroupId,
  SubGroupLocalId,
  SubGroupSize,
  MaxSubGroupSize,
  SubGroupCount,
};

enum class Space : std::uint8_t { Private, Local, Global, Constant };

/// The memory that a barrier or fence orders. The values are those of OpenCL's flags.
enum Spaces : std::uint8_t { kLocalMemory = 1, kGlobalMemory = 2, kImageMemory = 4 };

enum class Scope : std::uint8_t { WorkItem, SubGroup, Group, Device };
enum class Order : std::uint8_t { Relaxed, Acquire, Release, AcquireRelease, Sequential };

enum class AtomicOp : std::uint8_t {
  Load,
  Store,
  Exchange,
  CompareExchange,
  Add,
  Sub,
  And,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  FloatUpdate,  ///< By `op`, on the floats whose bits the cell and the value are.
  WrapUp,       ///< Counts from 0 up to the value, and then from 0 again.
  WrapDown,     ///< Counts from the value down to 0, and starts at the value if it is above.
};

enum class Collective : std::uint8_t {
  Reduce,
  InclusiveScan,
  ExclusiveScan,
  Broadcast,        ///< From one lane for the whole scope.
  Shuffle,          ///< Each work-item names its own lane. One that is not active gives any value.
  ClusteredReduce,  ///< Within runs of lanes, whose length is a third operand of 64 bits.
  Agree,            ///< Behaviour is undefined unless the values are equal. It gives the value.
  Match,            ///< The 32-bit set of the lanes whose values have the same bits.
};

/// The lanes that a mask can name.
inline constexpr unsigned kMaskLanes = 32;

struct Instruction {
  Opcode opcode = Opcode::Return;
  Reg result = kNoReg;
  std::vector<Reg> operands;
  term::Type type;         ///< Of the result, or of the value stored.
  std::uint32_t site = 0;  ///< Indexes Function::sites.
  std::int64_t immediate = 0;

  term::Op op = term::Op::Const;
  std::uint8_t aux = 0;
  bool noSignedWrap = false;  ///< The language leaves overflow of this Add, Sub or Mul undefined.
  std::uint32_t alignment = 1;
  Query query = Query::GlobalId;

  AtomicOp atomic = AtomicOp::Load;
  Order order = Order::Relaxed;
  Order failureOrder = Order::Relaxed;
  Scope scope = Scope::Group;
  std::uint8_t spaces = 0;
  Collective collective = Collective::Reduce;
  /// The Collective need not be reached by all, and concerns those that are active together.
  bool isNonUniform = false;
  /// The Barrier or Collective does not wait for a work-item that ends instead of coming.
  bool excusesEnded = false;
  /// It also concerns only the lanes of its sub-group in its last operand, a mask of 32 bits. They
  /// may meet at different instructions, if those agree in mask, operation and `aux`. An
  /// `immediate` other than 0 says that the mask is the aligned run of so many lanes.
  bool isMasked = false;
  /// For an instruction that work-items reach together: the loops around it in the source,
  /// outermost first, as indices into Function::loops.
  std::vector<std::uint32_t> iterations;

  std::uint32_t target = 0;
  std::uint32_t otherwise = 0;
};

}  // namespace clprove::ir
