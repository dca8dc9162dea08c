#include "summary/results/claims.hpp"

#include "summary/results/stage.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

namespace {

class ClaimTracer {
 public:
  explicit ClaimTracer(Setting& setting) : setting_(setting) {}

  ClaimTrace run() {
    for (const plan::Loop& loop : plan_.loops) open(loop);
    for (const plan::Claim& claim : plan_.claims)
      result_.claims.push_back(
          {pathIn(claim.loop), translate(claim.actual), translate(claim.expected)});
    return std::move(result_);
  }

 private:
  [[nodiscard]] PathId pathIn(std::optional<std::uint32_t> loop) const {
    return loop ? trace_.loops[*loop + 1].back.value() : 0;
  }

  PathId extend(PathId parent, Term condition, LoopId loop, bool entersLoop = false) {
    trace_.paths.push_back({parent, condition, loop, entersLoop, trace_.paths[parent].depth + 1});
    return trace_.paths.size() - 1;
  }

  Term translate(Term term) {
    return term::Substitution(terms_, term::kHasChoice,
                              [this](Term leaf) { return ofLeaf(leaf); })(setting_.pinned(term));
  }

  Term ofLeaf(Term leaf) {
    const term::SymbolId symbol = terms_.node(leaf).c;
    for (LoopId id = 1; id < trace_.loops.size() && !symbols_.contains(symbol); ++id) {
      const std::optional<plan::Loop::Fold>& fold = plan_.loops[id - 1].fold;
      if (fold && (symbol == fold->carried || symbol == fold->result)) carry(id, *fold);
    }
    const auto found = symbols_.find(symbol);
    return found == symbols_.end() ? leaf : found->second;
  }

  void open(const plan::Loop& planned) {
    const auto id = static_cast<LoopId>(trace_.loops.size());
    const LoopId parent = planned.outer ? *planned.outer + 1 : 0;
    const unsigned depth = trace_.loops[parent].depth + 1;
    if (depth > kDeepestNest) refuseResult("the model's loops nest too deeply");
    Loop loop{
        .parent = parent, .depth = depth, .body = extend(pathIn(planned.outer), kTrue, id, true)};
    loop.iteration = symbols_[planned.index] =
        setting_.symbols.add(term::kI64, {.kind = Origin::Kind::Iteration,
                                          .loop = id,
                                          .name = terms_.symbol(planned.index).name,
                                          .own = {0, 1U << depth, id}});
    const Term goesOn = terms_.compare(Op::Slt, loop.iteration, translate(planned.count));
    loop.back = extend(loop.body, goesOn, id);
    loop.exits = {extend(loop.body, terms_.negate(goesOn), id)};
    loop.count = setting_.symbols.add(term::kI64, {.kind = Origin::Kind::Count,
                                                   .loop = id,
                                                   .name = "count",
                                                   .own = {.loop = parent},
                                                   .sources = {goesOn},
                                                   .hidden = 1U << depth});
    trace_.loops.push_back(std::move(loop));
  }

  /// Its values are taken to differ in each iteration of the loops around it.
  void carry(LoopId id, const plan::Loop::Fold& fold) {
    Loop& loop = trace_.loops[id];
    const Type type = terms_.type(fold.first);
    const std::uint32_t around = (1U << loop.depth) - 2;
    const bool isSigned = terms_.symbol(fold.carried).scalar.isSigned;
    const Term head = symbols_[fold.carried] =
        setting_.symbols.add(type, {.kind = Origin::Kind::Carried,
                                    .loop = id,
                                    .isSigned = isSigned,
                                    .name = "the value so far",
                                    .own = {0, around | 1U << loop.depth, id}});
    symbols_[fold.result] = setting_.symbols.add(type, {.kind = Origin::Kind::Exit,
                                                        .loop = id,
                                                        .isSigned = isSigned,
                                                        .own = {0, around, loop.parent},
                                                        .sources = {head, loop.count},
                                                        .hidden = 1U << loop.depth});
    const Carried carried{head, translate(fold.first), translate(fold.next)};
    loop.carried = {carried};
  }

  Setting& setting_;
  term::Store& terms_ = setting_.terms;
  const plan::Plan& plan_ = setting_.plan;
  ClaimTrace result_;
  Trace& trace_ = result_.trace;
  std::map<term::SymbolId, Term> symbols_;
};

}  // namespace

ClaimTrace traceOfClaims(Setting& setting) { return ClaimTracer(setting).run(); }

}  // namespace clprove::summary
