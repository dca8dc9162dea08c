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
  /// An operation that real numbers do not fully describe: a float division, root or function, a
  /// test for NaN, or a way between floats and integers other than a conversion to a float.
  kHasPartial = 128,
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
  Term input(SymbolId symbol, std::uint64_t index = 0) {
    const std::vector<Term>& starts = cellChunks_[symbol];
    const std::uint64_t chunk = index >> kChunkBits;
    if (index < kCellsWithNodes || chunk >= starts.size() || starts[chunk] == kNone)
      return findCell(symbol, index);
    return starts[chunk] + index % kChunkSize;
  }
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
    const Chunk& chunk = chunks_[term >> kChunkBits];
    return chunk.nodes[term & chunk.mask];
  }
  [[nodiscard]] Type type(Term term) const { return node(term).type; }
  [[nodiscard]] bool has(Term term, Flag flag) const { return (node(term).flags & flag) != 0; }
  [[nodiscard]] bool isConstant(Term term) const { return node(term).op == Op::Const; }
  /// The bits of a Const, or the index of an Input.
  [[nodiscard]] std::uint64_t immediate(Term term) const {
    const Term withinCells = term % kChunkSize & ~chunks_[term >> kChunkBits].mask;
    return (node(term).a | std::uint64_t{node(term).b} << 32) + withinCells;
  }
  /// The IEEE bits of a Const or a kGround term.
  [[nodiscard]] std::uint64_t groundBits(Term term) const;
  /// How often a rounded value has been folded by its bits into a truth or a whole number.
  [[nodiscard]] std::uint64_t roundedDecisions() const;
  /// The number of nodes. Indices have gaps, and go higher.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr unsigned kChunkBits = 16;
  static constexpr Term kChunkSize = 1U << kChunkBits;
  /// Past these, the cells of an array take no memory: a chunk of them shares one node.
  static constexpr std::uint64_t kCellsWithNodes = 1U << 12;
  struct Tables;

  /// The terms with the same high bits.
  struct Chunk {
    Node* nodes = nullptr;
    Term mask = 0;  ///< 0 for a chunk of cells.
  };

  Term findCell(SymbolId symbol, std::uint64_t index);
  Term addCells(const Node& first);
  void addChunk(Chunk chunk);
  Term append(Node node);
  Term intern(const Node& node);
  Term fold(const Node& node);

  std::vector<Chunk> chunks_;
  std::size_t size_ = 0;
  std::vector<Symbol> symbols_;
  std::vector<std::vector<Term>> cellChunks_;  ///< By symbol: where each chunk of cells starts.
  std::unique_ptr<Tables> tables_;
};

}  // namespace clprove::term
