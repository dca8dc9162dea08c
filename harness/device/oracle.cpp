#include "device/oracle.hpp"

#include <algorithm>
#include <cmath>

#include "device/bounds/encloser.hpp"
#include "term/float_bits.hpp"

namespace clprove::device {
namespace {

using term::kNone;
using term::Term;
using term::Type;

bool isKernel(const plan::Launch& launch) { return launch.role == plan::Launch::Role::Kernel; }

bool takes(const plan::Launch& launch, std::uint32_t buffer) {
  return std::any_of(launch.arguments.begin(), launch.arguments.end(), [&](const auto& argument) {
    const auto* part = std::get_if<plan::BufferArgument>(&argument);
    return part != nullptr && part->buffer == buffer;
  });
}

/// Accepts the enclosure, if `centre` lies in it; else as much around `centre` as it is wide.
Expected around(Type type, std::uint64_t centre, RealRange enclosure) {
  const double value = toDouble(type, centre);
  if (enclosure.isPoint()) return {centre, 0};
  if (!enclosure.isFinite() || !std::isfinite(value)) return {};
  const RealRange reference = enclosure.contains(value) ? RealRange{value, value} : enclosure;
  return {centre, (enclosure + -reference).magnitude()};
}

Expected ownTerms(Type type, const Enclosure& enclosure) {
  if (!enclosure.isKnown() || enclosure.chosen) return {};
  if (enclosure.hasBits()) return {enclosure.bits, 0};
  const RealRange range = enclosure.range;
  if (enclosure.isNan() || range.isPoint()) return {fromDouble(type, range.low), 0};
  return around(type,
                fromDouble(type, std::clamp(range.low / 2 + range.high / 2, range.low, range.high)),
                range);
}

}  // namespace

/// Decides the expected values on one input.
class Oracle::Judge {
 public:
  Judge(const Oracle& oracle, const term::CellReader& inputs)
      : store_(*oracle.plan_.terms),
        exactFloats_(oracle.settings_.exactFloats),
        tolerance_(oracle.settings_.tolerance),
        inputs_(inputs),
        isContents_(store_.symbolCount()),
        enclose_(
            store_, [this](term::SymbolId id, std::uint64_t index) { return read(id, index); },
            exactFloats_ ? term::View::Ieee : term::View::Real,
            std::ranges::any_of(oracle.plan_.programs, &Program::relaxesMath)),
        ieee_(store_, nominalReader()),
        real_(store_, nominalReader(), term::ExactEvaluator::Tests::Rounded) {
    for (const plan::Buffer& buffer : oracle.plan_.buffers)
      if (buffer.fixed.empty()) isContents_[buffer.contents] = true;
  }

  /// After this is called for every value, `operator()` knows whether anything was rounded.
  void prepare(Sides sides) { enclose_(sides.kernel); }

  Expected operator()(Type type, Sides sides) {
    const auto& tolerance = sides.tolerance ? sides.tolerance : tolerance_;
    if (tolerance && type.isFloat() && sides.model != kNone)
      return within(*tolerance, type, sides.model);
    const Enclosure kernel = enclose_(sides.kernel);
    if (sides.model == kNone || sides.model == sides.kernel || kernel.nonFinite)
      return ownTerms(type, kernel);
    // The claim holds for every choice, so only rounding can keep a device from the model's value.
    const bool mayRound =
        sides.kernel == kNone
            ? type.isFloat() || store_.has(sides.model, term::kHasFloat) || enclose_.hasRounded()
            : store_.has(sides.kernel, term::kHasFloat);
    if (mayRound && !kernel.isKnown()) return {};
    const auto value = modelValue(sides.model);
    if (!value) return ownTerms(type, kernel);
    if (!type.isFloat() || kernel.isNan()) return {*value, 0};
    return around(type, *value, kernel.range);
  }

 private:
  Expected within(term::Tolerance tolerance, Type type, Term model) {
    const auto exact = real_.real(model);
    if (!exact) return {};
    const std::uint64_t centre = fromDouble(type, static_cast<double>(*exact));
    if (!term::isFinite(type, centre)) return {centre, 0};
    const long double offCentre = std::abs(toDouble(type, centre) - *exact);
    return {centre, static_cast<double>(tolerance.absolute + tolerance.relative * std::abs(*exact) +
                                        offCentre)};
  }

  [[nodiscard]] std::optional<std::uint64_t> read(term::SymbolId id, std::uint64_t index) const {
    const auto role = store_.symbol(id).role;
    if (role == term::Symbol::Role::Input || isContents_[id]) return inputs_(id, index);
    if (role == term::Symbol::Role::Choice) return term::Assignment{}.get(store_, id, index);
    return std::nullopt;
  }

  [[nodiscard]] term::CellReader nominalReader() const {
    return [this](term::SymbolId id, std::uint64_t index) { return read(id, index).value_or(0); };
  }

  std::optional<std::uint64_t> modelValue(Term model) {
    if (store_.has(model, term::kHasChoice) && enclose_(model).chosen) return std::nullopt;
    if (!store_.has(model, term::kHasFloat)) {
      const Enclosure value = enclose_(model);
      return value.hasBits() ? std::optional(value.bits) : std::nullopt;
    }
    if (exactFloats_) return ieee_(model);
    if (!store_.type(model).isFloat()) return real_.integer(model);
    const auto value = real_.real(model);
    return value ? std::optional(fromDouble(store_.type(model), static_cast<double>(*value)))
                 : std::nullopt;
  }

  const term::Store& store_;
  bool exactFloats_;
  std::optional<term::Tolerance> tolerance_;
  const term::CellReader& inputs_;
  std::vector<bool> isContents_;
  Encloser enclose_;
  term::Evaluator ieee_;
  term::ExactEvaluator real_;
};

Oracle::Oracle(const plan::Plan& plan, const plan::Evidence& evidence,
               const plan::Settings& settings)
    : plan_(plan),
      evidence_(evidence),
      settings_(settings),
      lastLaunch_(std::count_if(plan.launches.begin(), plan.launches.end(), isKernel) - 1),
      snapshotOf_(plan.terms->symbolCount()) {
  for (const plan::Snapshot& snapshot : plan.snapshots)
    snapshotOf_[snapshot.symbol] = renumber(snapshot);
  const std::vector<plan::Claim>& claims = plan.loops.empty() ? plan.claims : evidence.unrolled;
  for (std::size_t i = 0; i < claims.size(); ++i)
    addClaim(claims[i], i < evidence.claimed.size() ? evidence.claimed[i] : kNone);

  std::vector<std::vector<bool>> isClaimed;  // By buffer and byte.
  std::vector<Type> cellTypes;
  for (std::size_t buffer = 0; buffer < plan.buffers.size(); ++buffer) {
    isClaimed.emplace_back(evidence.bufferBytes[buffer]);
    cellTypes.push_back(plan.buffers[buffer].element.cell().type);
  }
  for (const Cell& cell : cells_)
    if (cell.launch == lastLaunch_) isClaimed[cell.buffer][cell.offset] = true;
  for (const plan::FinalCell& cell : evidence.cells) {
    const Type type = cellTypes[cell.buffer];
    const std::uint64_t offset = cell.index * type.bytes();
    if (offset < evidence.bufferBytes[cell.buffer] &&
        (cell.expected != kNone || !isClaimed[cell.buffer][offset]))
      addCell({cell.buffer, lastLaunch_, offset, type, {cell.actual, cell.expected}});
  }
}

plan::Snapshot Oracle::renumber(plan::Snapshot snapshot) const {
  const auto next = plan_.launches.begin() + snapshot.launch + 1;
  const bool isFinal = std::none_of(next, plan_.launches.end(), [&](const plan::Launch& launch) {
    return isKernel(launch) && takes(launch, snapshot.buffer);
  });
  snapshot.launch =
      isFinal ? lastLaunch_ : std::count_if(plan_.launches.begin(), next, isKernel) - 1;
  return snapshot;
}

void Oracle::addClaim(const plan::Claim& claim, Term claimed) {
  term::Store& terms = *plan_.terms;
  if (terms.has(claim.expected, term::kHasSnapshot)) {
    if (claim.tolerance) return;
    claims_.push_back({terms.eq(claim.actual, claim.expected), false, "the claim on " + claim.label,
                       claim.location});
    claimSides_.push_back({kNone, term::kTrue});
    return;
  }
  if (!terms.has(claim.actual, term::kHasSnapshot)) return;
  const term::Node& node = terms.node(claim.actual);
  if (node.op == term::Op::Input) {
    const plan::Snapshot& snapshot = snapshotOf_[node.c].value();
    addCell({snapshot.buffer,
             snapshot.launch,
             terms.immediate(claim.actual) * node.type.bytes(),
             node.type,
             {claimed, claim.expected, claim.tolerance}});
    return;
  }
  claims_.push_back({claim.actual, claim.isSigned, claim.label, claim.location});
  claimSides_.push_back({claimed, claim.expected, claim.tolerance});
}

void Oracle::addCell(Cell cell) {
  const term::Store& terms = *plan_.terms;
  if (cell.offset + cell.type.bytes() > evidence_.bufferBytes[cell.buffer] ||
      plan_.buffers[cell.buffer].element.isPadding(cell.offset))
    return;
  // A float in a struct lies in an integer cell, but has a bound all the same.
  Sides& sides = cell.sides;
  if (sides.kernel != kNone && !cell.type.isFloat() &&
      terms.node(sides.kernel).op == term::Op::Bitcast) {
    sides.kernel = terms.node(sides.kernel).a;
    cell.type = terms.type(sides.kernel);
    if (sides.model != kNone) sides.model = plan_.terms->bitcast(sides.model, cell.type);
  }
  cells_.push_back(cell);
}

Expectations Oracle::expect(const term::CellReader& inputs) const {
  Judge judge(*this, inputs);
  for (const Cell& cell : cells_) judge.prepare(cell.sides);

  Expectations expected;
  std::vector<Stretch>& stretches = expected.stretches;
  for (const Cell& cell : cells_) {
    const Stretch* last = stretches.empty() ? nullptr : &stretches.back();
    if (last == nullptr || last->buffer != cell.buffer || last->launch != cell.launch ||
        last->type != cell.type ||
        last->offset + last->values.size() * cell.type.bytes() != cell.offset)
      stretches.push_back({cell.buffer, cell.launch, cell.offset, cell.type, {}});
    stretches.back().values.push_back(judge(cell.type, cell.sides));
  }
  for (std::size_t i = 0; i < claims_.size(); ++i)
    expected.claims.push_back(judge(plan_.terms->type(claims_[i].actual), claimSides_[i]));
  return expected;
}

}  // namespace clprove::device
