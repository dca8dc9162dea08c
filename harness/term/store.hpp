#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "term/op.hpp"
#include "term/type.hpp"

namespace clprove::term {

/// An index into a Store. Operands have smaller indices than their users.
using Term = std::uint32_t;
inline constexpr Term kNone = 0;
inline constexpr Term kFalse = 1;
inline constexpr Term kTrue = 2;

using SymbolId = std::uint32_t;

/// An unbounded array of unknown values; a scalar is its cell 0.
struct Symbol {
  enum class Role : std::uint8_t {
    Input,          ///< Chosen by the caller of the kernel.
    Choice,         ///< Chosen by the device or the schedule.
    Uninitialized,  ///< Never written.
    Snapshot,       ///< Stands for a buffer after a launch, until it is substituted.
  };
  /// Inclusive bounds as bits, in the order of `scalar`. A bounded float is not NaN.
  struct Range {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
  };

  std::string name;
  Scalar scalar;
  Role role = Role::Input;
  bool isArray = false;
  std::optional<Range> range;  ///< Holds for every cell; everything that reads terms honours it.
};

/// Facts about a term; all but kGround are inherited from operands.
enum Flag : std::uint8_t {
  kHasUninitialized = 1,
  kHasChoice = 2,
  kHasSnapshot = 4,
  kHasInput = 8,
  kHasFloat = 16,
  kGround = 32,        ///< Not a Const, but every device computes the same IEEE bits for it.
  kHasNonFinite = 64,  ///< An infinite or NaN constant.
  kHasPartial = 128,   ///< A float division, root or function, which may have no real value.
};

struct Node {
  Op op = Op::Const;
  Type type;
  std::uint8_t flags = 0;
  std::uint8_t aux = 0;
  std::uint32_t a = 0;  ///< Operands, kNone where there are fewer; see Op for the leaves.
  std::uint32_t b = 0;
  std::uint32_t c = 0;
};

/// Owns hash-consed terms: equal indices are equal terms.
///
/// `make` folds constants and applies local rewrites that hold in both views. It keeps the order
/// of float operations, and folds one to a Const only if nothing was rounded; otherwise the term
/// is kept, as kGround, and comparisons, conversions to integers and bit casts of it fold by its
/// IEEE bits. No rewrite drops an uninitialised operand, except an `Ite` arm not taken, bits that
/// `Extract` leaves out, `x & 0`, `x | ~0`, and a condition on which the result does not depend.
class Store {
 public:
  Store();
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  SymbolId addSymbol(Symbol symbol);
  [[nodiscard]] const Symbol& symbol(SymbolId id) const { return symbols_[id]; }
  [[nodiscard]] std::size_t symbolCount() const { return symbols_.size(); }

  Term constant(Type type, std::uint64_t bits);
  Term input(SymbolId symbol, std::uint64_t index = 0);
  Term inputAt(SymbolId symbol, Term index);
  /// `type` is the result's.
  Term make(Op op, Type type, Term a, Term b = kNone, Term c = kNone, std::uint8_t aux = 0);
  /// The node as given, neither folded nor rewritten: the yardstick for tests of `make`.
  Term verbatim(Op op, Type type, Term a, Term b = kNone, Term c = kNone, std::uint8_t aux = 0);

  /// For operators whose result has the type of `a`.
  Term binary(Op op, Term a, Term b) { return make(op, type(a), a, b); }
  Term compare(Op op, Term a, Term b) { return make(op, kBool, a, b); }
  Term eq(Term a, Term b) { return make(Op::Eq, kBool, a, b); }
  Term ite(Term condition, Term a, Term b) { return make(Op::Ite, type(a), condition, a, b); }
  Term both(Term a, Term b) { return make(Op::And, kBool, a, b); }
  Term either(Term a, Term b) { return make(Op::Or, kBool, a, b); }
  Term negate(Term a) { return make(Op::Not, type(a), a); }
  Term bitcast(Term a, Type to) { return type(a) == to ? a : make(Op::Bitcast, to, a); }
  /// Truncates or extends an integer.
  Term resize(Term a, Type to, bool isSigned);

  /// The reference stays valid for the life of the store.
  [[nodiscard]] const Node& node(Term term) const {
    return chunks_[term >> kChunkBits][term & ((1U << kChunkBits) - 1)];
  }
  [[nodiscard]] Type type(Term term) const { return node(term).type; }
  [[nodiscard]] bool has(Term term, Flag flag) const { return (node(term).flags & flag) != 0; }
  [[nodiscard]] bool isConstant(Term term) const { return node(term).op == Op::Const; }
  /// The bits of a Const, or the index of an Input.
  [[nodiscard]] std::uint64_t immediate(Term term) const {
    return node(term).a | std::uint64_t{node(term).b} << 32;
  }
  /// The IEEE bits of a Const or a kGround term.
  [[nodiscard]] std::uint64_t groundBits(Term term) const;
  /// One more than the largest index in use.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr unsigned kChunkBits = 16;
  struct Tables;

  Term append(Node node);
  Term intern(const Node& node);
  Term fold(const Node& node);

  std::vector<Node*> chunks_;
  std::size_t size_ = 0;
  std::vector<Symbol> symbols_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace clprove::term
