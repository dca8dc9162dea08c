#include "prove/refute/trials.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "explore/memory/addresses.hpp"
#include "prove/ledger/goals.hpp"
#include "prove/refute/replayer.hpp"
#include "term/float_bits.hpp"

namespace clprove::prove {

namespace {

/// How many different values a cell takes: many spread the work-items, and few make them collide.
constexpr std::uint64_t kEdgeValues = 0;
constexpr std::array<std::uint64_t, 4> kSpreads{256, kEdgeValues, 16, 2};
constexpr std::uint64_t kMostCells = 1 << 14;
constexpr std::uint64_t kMostCellsAtEnds = 1 << 8;

class InputDrawer {
 public:
  InputDrawer(const Task& task, std::uint64_t spread)
      : terms_(*task.plan.terms), spread_(spread), random_(task.settings.seed + spread) {
    const auto hasFloats = [](const ir::Function* function) {
      return std::ranges::any_of(function->registers,
                                 [](const ir::Register& reg) { return reg.type.isFloat(); });
    };
    // A proof over the reals leaves out NaN and overflow, and an integer may be a float's bits.
    staysModest_ =
        hasGoals(task) && !task.settings.exactFloats && std::ranges::any_of(task.code, hasFloats);
  }

  std::uint64_t draw(term::SymbolId id) {
    const term::Symbol& symbol = terms_.symbol(id);
    const term::Type type = symbol.scalar.type;
    const std::uint64_t first = term::Assignment{}.get(terms_, id, 0);
    if (spread_ == kEdgeValues && symbol.range && !(staysModest_ && type.isFloat()))
      return random_() % 2 == 0 ? symbol.range->low : symbol.range->high;
    if (type.isFloat()) return symbol.range ? first : term::fromDouble(type, drawFloat());
    if (spread_ == kEdgeValues && !staysModest_) {
      const std::array<std::uint64_t, 6> edges{
          0, 1, type.mask(), type.mask() >> 1, term::signBit(type), random_()};
      return edges[random_() % edges.size()] & type.mask();
    }
    const std::uint64_t small = random_() % std::max<std::uint64_t>(spread_, 2);
    const std::uint64_t room =
        symbol.range ? (symbol.range->high - first) & type.mask() : type.mask();
    return (first + (small <= room ? small : small % (room + 1))) & type.mask();
  }

 private:
  double drawFloat() {
    if (spread_ != kEdgeValues) return static_cast<double>(random_() % spread_);
    constexpr std::size_t kModest = 5;
    constexpr std::array<double, 9> kEdges{0, 1, -1, 0.5, -2.5, -0.0, HUGE_VAL, -HUGE_VAL, NAN};
    return kEdges[random_() % (staysModest_ ? kModest : kEdges.size())];
  }

  const term::Store& terms_;
  std::uint64_t spread_;
  std::mt19937_64 random_;
  bool staysModest_ = false;
};

}  // namespace

term::Assignment drawInputs(const Task& task, term::Assignment inputs,
                            const term::CellReader& source, std::uint64_t mostCells) {
  const term::Store& terms = *task.plan.terms;
  const auto draw = [&](term::SymbolId symbol, std::uint64_t cell) {
    if (terms.symbol(symbol).role != term::Symbol::Role::Input) return;
    const std::uint64_t bits = source(symbol, cell);
    if (bits != inputs.get(terms, symbol, cell)) inputs.cells.try_emplace({symbol, cell}, bits);
  };
  std::vector<term::Term> arguments;
  for (const plan::Launch& launch : task.plan.launches) {
    for (const plan::Argument& argument : launch.arguments) {
      if (const auto* value = std::get_if<plan::ValueArgument>(&argument))
        arguments.insert(arguments.end(), value->fields.begin(), value->fields.end());
    }
  }
  for (const term::Term leaf : term::reachable(terms, arguments)) {
    if (terms.node(leaf).op == term::Op::Input) draw(terms.node(leaf).c, terms.immediate(leaf));
  }
  for (const plan::Buffer& buffer : task.plan.buffers) {
    if (!buffer.fixed.empty()) continue;
    const std::uint64_t count = buffer.count == term::kNone
                                    ? kMostCellsAtEnds
                                    : term::Evaluator(terms, inputs)(buffer.count);
    const std::uint64_t cells =
        std::min(count, mostCells) * (buffer.element.size / buffer.element.cell().type.bytes());
    task.budget.burn(std::min(cells, mostCells));
    for (std::uint64_t cell = 0; cell < std::min(cells, mostCells); ++cell)
      draw(buffer.contents, cell);
  }
  return inputs;
}

std::optional<plan::Witness> runTrials(const Subject& subject, const explore::Case& chosen,
                                       const term::Assignment& example, bool atEnds) {
  const Task& task = subject.task;
  term::Assignment given = chosen.fixed;
  given.cells.insert(example.cells.begin(), example.cells.end());
  std::map<std::string, std::uint64_t> descending;
  for (std::uint32_t launch = 0; launch < task.code.size(); ++launch)
    descending.merge(explore::descendingAddresses(*task.code[launch], launch));
  const explore::Facts& facts = subject.factsOf(task.lastKernel());

  for (const std::uint64_t spread : kSpreads) {
    InputDrawer drawer(task, spread);
    const auto draw = [&](term::SymbolId symbol, std::uint64_t) { return drawer.draw(symbol); };
    plan::Witness witness{
        .inputs = drawInputs(task, given, draw, atEnds ? kMostCellsAtEnds : kMostCells),
        .dispatch = chosen.dispatch};
    if (atEnds) witness.groups = {0, subject.gridIn(chosen).groupCount() - 1};
    const auto shows = [&] {
      return firstError(replayForFaults(task, subject.session, witness).faults).has_value();
    };
    if (shows()) return witness;
    witness.reversed = true;
    witness.choices = descending;
    if (shows()) return witness;
    witness.delaysAtomics = true;
    if (facts.hasAtomics && facts.meets && shows()) return witness;
  }
  return std::nullopt;
}

std::optional<plan::Witness> varyContents(const Task& task, explore::Session& session,
                                          const plan::Witness& given) {
  const term::Store& terms = *task.plan.terms;
  std::vector<plan::Witness> others;
  for (const plan::Buffer& buffer : task.plan.buffers) {
    const term::Symbol& symbol = terms.symbol(buffer.contents);
    if (symbol.role != term::Symbol::Role::Input || !buffer.fixed.empty()) continue;
    const term::Type type = symbol.scalar.type;
    const std::uint64_t largest = type.isFloat() ? term::fromDouble(type, 1e4) : type.mask() >> 1;
    for (const std::uint64_t bits :
         {symbol.range ? symbol.range->high : largest,
          symbol.range ? symbol.range->low
                       : largest ^ (type.isFloat() ? term::signBit(type) : type.mask())})
      others.emplace_back(given).inputs.rest[buffer.contents] = bits;
    if (type.isFloat() && !symbol.range)
      others.emplace_back(given).inputs.rest[buffer.contents] = term::fromDouble(type, NAN);
  }
  term::Assignment scalars = given.inputs;
  for (term::SymbolId id = 0; id < terms.symbolCount(); ++id) {
    const term::Symbol& symbol = terms.symbol(id);
    if (symbol.role == term::Symbol::Role::Input && !symbol.isArray &&
        !symbol.scalar.type.isFloat())
      scalars.cells.try_emplace({id, 0}, scalars.get(terms, id, 0));
  }
  for (const std::uint64_t spread : kSpreads) {
    InputDrawer drawer(task, spread);
    others.emplace_back(given).inputs = drawInputs(
        task, scalars, [&](term::SymbolId symbol, std::uint64_t) { return drawer.draw(symbol); },
        kMostCellsAtEnds);
  }
  for (const plan::Witness& other : others) {
    if (firstError(replayForFaults(task, session, other).faults)) return other;
  }
  return std::nullopt;
}

}  // namespace clprove::prove
