#include <absl/container/flat_hash_set.h>

#include "summary/contract/clauses.hpp"

namespace clprove::summary {

namespace {

/// Follows terms down to the inputs that they rest on.
class RoleFinder {
 public:
  RoleFinder(const Setting& setting, const Trace& trace) : setting_(setting), trace_(trace) {}

  std::vector<Role> find() {
    for (const Access& access : trace_.accesses)
      follow(access.offset, kCounts | kIndexes | kAddresses);
    for (const Check& check : trace_.checks) {
      using enum plan::Kind;
      if (check.kind == DivisionByZero) follow(check.holds, kCounts | kIndexes | kScales);
      if (check.kind == OutOfBounds || check.kind == UndefinedBehavior ||
          isPrecondition(setting_, check))
        follow(check.holds, kCounts);
    }
    for (const Path& path : trace_.paths) follow(path.condition, 0);
    for (const Loop& loop : trace_.loops) {
      for (const PathId exit : loop.exits) follow(trace_.paths[exit].condition, kCounts | kIndexes);
    }
    std::vector<Role> roles;
    for (const auto& [id, uses] : uses_) {
      const term::Symbol& symbol = terms_.symbol(id);
      if (!symbol.range && !symbol.scalar.type.isFloat() && symbol.scalar.type != term::kBool &&
          (uses & (symbol.isArray ? kIndexes : kCounts)) != 0 && isWhole(id))
        roles.push_back({symbol.name, symbol.scalar, symbol.isArray,
                         !symbol.isArray && ((uses & kScales) != 0 ||
                                             (uses & (kBounds | kAddresses)) == kBounds)});
    }
    return roles;
  }

 private:
  using Uses = unsigned;
  static constexpr Uses kCounts = 1;   ///< As a number, and not only as a switch.
  static constexpr Uses kIndexes = 2;  ///< In an address, a divisor or the end of a loop.
  static constexpr Uses kScales = 4;
  static constexpr Uses kAddresses = 8;
  static constexpr Uses kBounds = 16;  ///< Something is held below it.

  /// Whether one range can bound all of it.
  [[nodiscard]] bool isWhole(term::SymbolId id) const {
    const auto buffer = std::ranges::find(setting_.plan.buffers, id, &plan::Buffer::contents);
    return buffer == setting_.plan.buffers.end() ||
           (buffer->fixed.empty() && !buffer->element.fields.empty() &&
            std::ranges::all_of(buffer->element.fields, [&](const term::Field& field) {
              return field.scalar == buffer->element.cell();
            }));
  }

  bool isFixed(Term term) { return setting_.symbols.dependenceOf(term).isFixed(); }

  void follow(Term root, Uses uses) {
    for (open_ = {{root, uses}}; !open_.empty();) {
      const auto [term, how] = open_.back();
      open_.pop_back();
      if (term == kNone || !seen_.insert({term, how}).second) continue;
      const Origin* origin = setting_.symbols.originOf(term);
      origin != nullptr ? openSymbol(*origin, how) : openNode(terms_.node(term), how);
    }
  }

  void openSymbol(const Origin& origin, Uses uses) {
    if (origin.kind == Origin::Kind::Loaded || origin.kind == Origin::Kind::Initial) {
      if (const std::optional<std::uint32_t> buffer = setting_.memories[origin.index].buffer)
        uses_[setting_.plan.buffers[*buffer].contents] |= uses;
      for (const Access& access : trace_.accesses) {
        if (setting_.memories[access.object].region != origin.index) continue;
        for (const Term value : access.values) open_.emplace_back(value, uses);
      }
      return;
    }
    if (origin.kind == Origin::Kind::Carried) {
      const Carried& carried = trace_.loops[origin.loop].carried[origin.index];
      open_.insert(open_.end(), {{carried.entry, uses}, {carried.step, uses | kScales}});
    }
    for (const Term source : origin.sources) open_.emplace_back(source, uses & ~kScales);
  }

  void openNode(const term::Node& node, Uses uses) {
    const auto both = [&](Uses first, Uses second) {
      open_.insert(open_.end(), {{node.a, first}, {node.b, second}});
    };
    const auto hasConstant = [&] { return terms_.isConstant(node.a) || terms_.isConstant(node.b); };
    const Uses plain = uses & ~kScales;
    switch (node.op) {
      case Op::Input:
      case Op::InputAt:
        if (terms_.symbol(node.c).role == term::Symbol::Role::Input) uses_[node.c] |= uses;
        return;
      case Op::Ite:
        open_.insert(open_.end(), {{node.a, 0}, {node.b, uses}, {node.c, uses}});
        return;
      case Op::Concat: return both(uses & kCounts, uses & kCounts);
      case Op::Mul: return hasConstant() ? both(uses, uses) : both(uses | kScales, uses | kScales);
      case Op::UDiv:
      case Op::SDiv:
      case Op::URem:
      case Op::SRem: return both(plain, uses | kScales);
      case Op::Add:
        // What an index is counted back from is a size.
        if (terms_.isConstant(node.b) && terms_.immediate(node.b) == node.type.mask() &&
            isFixed(node.a) && (uses & kAddresses) != 0)
          return both((plain & ~kAddresses) | kBounds, 0);
        [[fallthrough]];
      case Op::Sub:
        return hasConstant() ? both(plain, plain) : both(plain | kCounts, plain | kCounts);
      case Op::Eq: return hasConstant() ? both(uses, uses) : both(uses | kCounts, uses | kCounts);
      case Op::Ult:
      case Op::Slt:
      case Op::UMin:
      case Op::SMin: {
        const Uses counted = hasConstant() ? uses : uses | kCounts;
        const auto ofEnd = [&](Term end, Term index) {
          return isFixed(end) && !isFixed(index) ? (counted & ~kAddresses) | kBounds : counted;
        };
        return both(node.type == term::kBool ? counted : ofEnd(node.a, node.b),
                    ofEnd(node.b, node.a));
      }
      default:
        // An integer that went through floats is no index, though it may be a size.
        for (const Term operand : term::operands(node))
          open_.emplace_back(operand, node.type.isFloat() ? uses & kCounts : uses);
    }
  }

  const Setting& setting_;
  const Trace& trace_;
  const term::Store& terms_ = setting_.terms;
  std::vector<std::pair<Term, Uses>> open_;
  absl::flat_hash_set<std::pair<Term, Uses>> seen_;
  std::map<term::SymbolId, Uses> uses_;
};

}  // namespace

std::vector<Role> rolesIn(const Subject& subject) {
  explore::Session session(*subject.plan.terms, subject.settings, subject.budget);
  Setting setting(session, subject.plan, subject.kernel(), subject.code,
                  {.subGroupSize = subject.settings.subGroupSize.value_or(kUsualSubGroup)});
  const Trace trace = traceOf(setting, Unrolling::WhereIndicesNeedIt);
  return RoleFinder(setting, trace).find();
}

}  // namespace clprove::summary
