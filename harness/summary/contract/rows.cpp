// Distinct work-items store to distinct cells if the address is a mixed-radix number: in
// `stride * row + rest`, the stride is at least the span of the rest.
#include "summary/contract/clauses.hpp"

namespace clprove::summary {

namespace {

class RowCover {
 public:
  RowCover(Knowledge& knowledge, Workload& workload, Clauses& clauses)
      : knowledge_(knowledge), workload_(workload), clauses_(clauses) {}

  void run() {
    std::vector<std::pair<const Access*, Polynomial>> stores;
    for (const Access& access : knowledge_.trace.accesses) {
      if (access.kind != Access::Kind::Write ||
          !knowledge_.setting.memories[access.object].isShared())
        continue;
      for (const Polynomial& offset :
           armsOf(algebra_, workload_.unwrapped(knowledge_.offsetOf(access))))
        stores.emplace_back(&access, offset);
    }
    for (const auto& [access, offset] : stores) {
      siblings_.clear();
      for (const auto& [other, theirs] : stores) {
        if (other->object == access->object) siblings_.push_back(theirs);
      }
      path_ = access->path;
      spanOf(offset, Int{access->bytes}, true);
    }
  }

 private:
  [[nodiscard]] bool isScalar(const Polynomial& a) const { return knowledge_.isOfScalars(a); }

  /// Neighbouring work-items take neighbouring cells, so the lower the axis, the further inside.
  unsigned axisOf(const Polynomial& row) {
    unsigned axis = 3;
    for (const auto& [monomial, coefficient] : row.summands()) {
      for (const Atom atom : monomial.factors()) {
        const Origin* origin = knowledge_.read.originOf(atom);
        if (origin != nullptr && origin->kind == Origin::Kind::Id)
          axis = std::min(axis, origin->index % 3);
      }
    }
    return axis;
  }

  /// Whether a guard bounds the scalar's rows along with the rest, as in a grid-stride loop.
  bool isGuarded(Atom scalar, const Polynomial& row) {
    if (row.isConstant()) return false;
    const arith::Monomial product = row.summands()[0].monomial * arith::Monomial{{scalar}};
    const auto isSize = [&](const Polynomial::Summand& summand) {
      return summand.coefficient > 0 && isScalar(Polynomial::of(summand.monomial));
    };
    const Formula path = algebra_.all(knowledge_.prover().formulasOf(workload_.contextOf(path_)));
    return std::ranges::any_of(algebra_.conjunctsOf(path), [&](Formula guard) {
      const Polynomial& room = algebra_.formula(guard).polynomial;
      return room.coefficientOf(product) < 0 && std::ranges::any_of(room.summands(), isSize);
    });
  }

  /// Whether the scalar stands only beside another, as `h` does in `(z * h + y) * w + x`.
  bool isWithinRow(const Polynomial& a, const Polynomial& row) {
    return std::ranges::any_of(algebra_.atomsOf(row), [&](Atom other) {
      return isScalar(Polynomial::of(other)) &&
             row.cofactorOf(other) * Polynomial::of(other) == row &&
             a.cofactorOf(other).summands().size() > row.summands().size();
    });
  }

  /// The outermost; 0 if there is none. In a whole address, one may also part the planes of stores.
  Atom strideOf(const Polynomial& a, bool isWhole) {
    std::tuple<bool, unsigned, term::SymbolId, Atom> best{};
    for (const Atom atom : algebra_.atomsOf(a)) {
      const Translator::Meaning* meaning = knowledge_.read.meaningOf(atom);
      const Polynomial row = a.cofactorOf(atom);
      if (meaning == nullptr || !isScalar(Polynomial::of(atom)) || row == 0) continue;
      const bool partsPlanes = isWhole && row.isConstant() && row.constant() > 0 &&
                               std::ranges::any_of(siblings_, [&](const Polynomial& other) {
                                 return other.cofactorOf(atom) != row;
                               });
      if (partsPlanes || (!isScalar(row) && !isWithinRow(a, row)))
        best = std::max(best, {!isGuarded(atom, row), axisOf(row),
                               knowledge_.setting.terms.node(meaning->term).c, atom});
    }
    return std::get<3>(best);
  }

  /// How far apart two values of `a` can be, and `width` more. Nothing if that is not known.
  std::optional<Polynomial> spanOf(const Polynomial& a, Int width, bool isWhole = false) {
    const Atom stride = strideOf(a, isWhole);
    if (stride == 0) return spanOfDigit(a, width);
    const Polynomial rows = a.cofactorOf(stride);
    const Int unit = std::max<Int>(1, arith::gcd(rows.content(), rows.constant()));
    const Int scale = rows.isConstant() ? arith::gcd(unit, width) : unit;
    const Polynomial step = Polynomial::of(stride) * scale;
    const std::optional<Polynomial> inner =
        spanOf(a - rows * Polynomial::of(stride), width, isWhole);
    if (inner && !knowledge_.prover().proves(workload_.contextOf(path_),
                                             algebra_.atMost(*inner, step), arith::Effort::Quick))
      clauses_.bound(stride, step - *inner);
    if (isGuarded(stride, rows)) return spanOfDigit(a, width);
    const std::optional<Polynomial> count = spanOf(rows.dividedBy(scale), 1);
    return count ? std::optional(step * *count) : std::nullopt;
  }

  std::optional<Polynomial> spanOfDigit(const Polynomial& a, Int width) {
    Polynomial varying;
    bool falls = true;
    for (const auto& [monomial, coefficient] : a.summands()) {
      if (isScalar(Polynomial::of(monomial))) continue;
      varying.add(Polynomial::of(monomial, coefficient));
      falls &= coefficient < 0;
    }
    const Polynomial digit = falls && varying != 0 ? -varying : varying + a.constant();
    const std::vector<Polynomial> ceilings = clauses_.ceilingsOf(path_, digit + width);
    return ceilings.empty() ? std::nullopt : std::optional(ceilings[0]);
  }

  Knowledge& knowledge_;
  Workload& workload_;
  Clauses& clauses_;
  arith::Algebra& algebra_ = knowledge_.algebra;
  PathId path_ = 0;
  std::vector<Polynomial> siblings_;  ///< The offsets of all stores to the object.
};

}  // namespace

void coverRows(Knowledge& knowledge, Workload& workload, Clauses& clauses) {
  RowCover(knowledge, workload, clauses).run();
}

}  // namespace clprove::summary
