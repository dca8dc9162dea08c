#include "cli/infer/inference.hpp"

#include <algorithm>
#include <bit>

#include "cli/check/planning.hpp"
#include "prove/prove.hpp"
#include "support/error.hpp"
#include "term/float_bits.hpp"

namespace clprove::cli {
namespace {

using Status = Inference::Status;

/// Within the operands of mad24.
constexpr std::int64_t kHighInSketch = 1 << 22;
constexpr std::uint64_t kWorkOfTrial = 1 << 19;
constexpr std::uint64_t kWorkOfProof = 1 << 23;
constexpr std::uint64_t kProofsPerTrial = 4;

/// Whether a needed size has a number in it that only the end of some type explains.
bool restsOnTypes(const summary::Probe& probe) {
  return std::ranges::any_of(probe.sizes, [](const auto& size) {
    constexpr std::ptrdiff_t kDigits = 9;
    const std::string& text = size.second;
    const auto isDigit = [](char character, int) { return character >= '0' && character <= '9'; };
    return std::search_n(text.begin(), text.end(), kDigits, 0, isDigit) != text.end();
  });
}

/// Whether the kernel has local memory or a barrier, and so work-items that hand data over.
bool meetsAsGroup(const ir::Function& kernel) {
  return std::ranges::count(kernel.objects, ir::Space::Local, &ir::Object::space) != 0 ||
         std::ranges::count(kernel.code, ir::Opcode::Barrier, &ir::Instruction::opcode) != 0;
}

class Inferrer {
 public:
  Inferrer(const Stated& check, driver::Compiler& compiler, const Budget& budget,
           std::uint64_t work)
      : check_(check),
        compiler_(compiler),
        outer_(budget),
        budget_(budget.secondsLeft() / 2, budget.memoryMib()),
        fuel_(budget_, work) {}
  Inferrer(const Inferrer&) = delete;
  Inferrer& operator=(const Inferrer&) = delete;
  ~Inferrer() { outer_.spend(budget_.workSpent()); }

  Inference run(BufferSizes sizes) {
    sketch();
    if (contract_.inputs.empty() && !usesSubGroups_) {
      if (sizes == BufferSizes::Open) return {};
      allowance_ = fuel_.left();
      probe_ = probeOf(contract_);
      stateSizes();
      return {contract_, probe_.isSafe ? Status::Minimal : Status::Undecided};
    }
    if (!holdsAtFirst()) return {contract_, status_};
    status_ = Status::Safe;
    widen();
    if (status_ == Status::Safe) dropNeedless();
    if (status_ == Status::Safe && hasTime()) status_ = Status::Minimal;
    if (status_ != Status::Faulty && sizes == BufferSizes::Stated) stateSizes();
    return {contract_, status_};
  }

 private:
  struct Trial {
    plan::Plan plan;
    plan::Settings settings;
    std::vector<const ir::Function*> code;
  };

  Trial trialOf(const Contract& contract, ImageSides sides = ImageSides::Stated) {
    Trial trial{
        makePlan(contract.addedTo(check_.request), check_.path, check_.text, compiler_, sides),
        check_.settings};
    if (contract.subGroupSize) trial.settings.subGroupSize = contract.subGroupSize;
    trial.settings.dumpSmtDirectory.clear();
    trial.settings.disabled.insert(trial.settings.disabled.end(), {"cross-check", "non-finite"});
    trial.code = compiler_.code(trial.plan, trial.settings);
    return trial;
  }

  [[nodiscard]] summary::Subject subjectOf(const Trial& trial) const {
    return {trial.plan, trial.code, trial.settings, budget_};
  }

  [[nodiscard]] bool hasTime() const { return !fuel_.ranOut() && budget_.secondsLeft() > 0; }
  [[nodiscard]] bool hasGoals() const {
    return !check_.request.reference.empty() || !check_.request.claims.empty();
  }

  /// Where a summary cannot follow the code, each integer scalar may be a size.
  std::vector<summary::Role> rolesOf(const Trial& trial) {
    std::vector<summary::Role> roles;
    try {
      const Fuel fuel(budget_, fuel_.left() / 4);
      roles = summary::rolesIn(subjectOf(trial));
    } catch (const GaveUp&) {
      for (term::SymbolId id = 0; id < trial.plan.terms->symbolCount(); ++id) {
        const term::Symbol& symbol = trial.plan.terms->symbol(id);
        if (symbol.role == term::Symbol::Role::Input && !symbol.isArray && !symbol.range &&
            !symbol.scalar.type.isFloat())
          roles.push_back({symbol.name, symbol.scalar});
      }
    }
    return roles;
  }

  void sketch() {
    const Trial bare = trialOf({}, ImageSides::Open);
    for (term::SymbolId id = 0; id < bare.plan.terms->symbolCount(); ++id) {
      const auto& [name, scalar, role, isArray, range] = bare.plan.terms->symbol(id);
      if (range && !isArray && !scalar.type.isFloat())
        given_[name] =
            scalar.isSigned ? term::signExtend(range->high, scalar.type.bits()) : range->high;
    }
    const ir::Function& kernel = *bare.code[subjectOf(bare).kernel()];
    usesSubGroups_ = summary::usesSubGroups(kernel);
    meetsAsGroup_ = meetsAsGroup(kernel);
    std::set<std::string> open;
    for (const summary::Role& role : rolesOf(bare)) {
      const auto boundsPart = [&](const Binding& value) {
        return value.name.starts_with(role.name + ".");
      };
      if (std::ranges::any_of(check_.request.values, boundsPart)) continue;
      open.insert(role.name);
      contract_.inputs.push_back(
          {role, role.isPositive ? 1 : 0, std::min(kHighInSketch, greatestFor(role))});
    }
    if (open.empty()) return;
    summary::Sketch sketch;
    try {
      const Fuel fuel(budget_, fuel_.left() / 2);
      sketch = summary::sketchContract(subjectOf(trialOf(contract_, ImageSides::Open)), open,
                                       hasGoals());
    } catch (const GaveUp&) {
      // Nothing says how far the work reaches, so each size gets room for some rounds of the
      // launch.
      const plan::Extent& global = bare.plan.launches[subjectOf(bare).kernel()].geometry.global;
      for (const std::string& name : open) sketch.reach[name] = 4 * std::ranges::max(global);
    }
    for (Contract::Input& input : contract_.inputs) {
      const std::uint64_t reach = input.role.isTable ? greatestFor(input.role)
                                                     : std::bit_ceil(sketch.reach[input.role.name]);
      input.high = std::min<std::uint64_t>(reach, greatestFor(input.role));
      for (const summary::Clause& clause : sketch.clauses) {
        if (clause.name == input.role.name) input.clauses.push_back(clause);
      }
    }
    contract_.makeRoom(given_);
  }

  /// A contract that no launch meets, or that leaves an image with no size, is not safe.
  summary::Probe probeOf(const Contract& contract) {
    try {
      const Fuel fuel(budget_, allowance_);
      return summary::probe(subjectOf(trialOf(contract)));
    } catch (const Error&) {
      return {};
    }
  }

  plan::Result proofOf(const Contract& contract) {
    try {
      const Fuel fuel(budget_, std::max(allowance_, hasGoals() ? kWorkOfProof : 0));
      const Trial trial = trialOf(contract);
      return prove::prove({trial.plan, trial.code, trial.settings, budget_});
    } catch (const Error&) {
      return {};
    }
  }

  bool holdsAtFirst() {
    bool isEmpty = false;
    const auto holdsAsItIs = [&] {
      const std::uint64_t before = budget_.workSpent();
      allowance_ = fuel_.left() / 2;
      probe_ = probeOf(contract_);
      allowance_ = kWorkOfProof;
      std::optional<plan::Verdict> verdict;
      if (!probe_.isSafe || hasGoals()) verdict = proofOf(contract_).verdict;
      allowance_ = kWorkOfTrial + kProofsPerTrial * (budget_.workSpent() - before);
      status_ = verdict == plan::Verdict::Refuted ? Status::Faulty : Status::Undecided;
      isEmpty = verdict == plan::Verdict::Error;
      return !verdict || verdict == plan::Verdict::Proved;
    };
    if (holdsAsItIs()) return true;
    // A guess may contradict what the user assumes of one input, or else of several.
    const std::vector<Contract::Input> all = contract_.inputs;
    for (std::size_t at = 0; isEmpty && at <= all.size(); ++at) {
      contract_.inputs.clear();
      for (std::size_t other = 0; at < all.size() && other < all.size(); ++other) {
        if (other != at) contract_.inputs.push_back(all[other]);
      }
      if (holdsAsItIs()) return true;
    }
    if (!usesSubGroups_ || check_.settings.subGroupSize) return false;
    const Status ofAllSizes = status_;
    // A sub-group of a whole group would hide each missing barrier.
    const std::optional<Sizes>& local = check_.request.local;
    const std::uint64_t items = local ? local->extent[0] * local->extent[1] * local->extent[2] : 0;
    for (const std::uint32_t size : {32, 16, 64, 8}) {
      contract_.subGroupSize = size;
      if ((size < items || !meetsAsGroup_) && holdsAsItIs()) return true;
    }
    contract_.subGroupSize.reset();
    status_ = ofAllSizes;
    return false;
  }

  /// Whether a fault is a race or the like, at sizes at which no index wraps around.
  static bool isNoMatterOfSize(const plan::Finding& finding) {
    constexpr double kLargestProduct = 1 << 28;
    constexpr double kIds = 1 << 7;
    using enum plan::Kind;
    if (finding.severity != plan::Severity::Error ||
        (finding.kind != DataRace && finding.kind != BarrierDivergence &&
         finding.kind != WrongResult))
      return false;
    std::vector<double> sizes{1, 1};
    for (const plan::NamedValue& input : finding.explanation.inputs) {
      if (!input.name.ends_with(']') || input.name.find('.') != std::string::npos)
        sizes.push_back(std::abs(std::strtod(input.value.c_str(), nullptr)));
    }
    std::ranges::sort(sizes, std::greater());
    return sizes[0] * std::max(sizes[1], kIds) < kLargestProduct;
  }

  /// Takes the candidate if it is as safe as the contract. A race that only a wider range shows is
  /// a fault of the kernel, and ends the search.
  bool adopt(const Contract& candidate, bool isWider) {
    if (!hasTime() || status_ == Status::Faulty) return false;
    const summary::Probe seen = probe_.isSafe ? probeOf(candidate) : summary::Probe{};
    bool holds = seen.isSafe && seen.warnings <= probe_.warnings &&
                 (restsOnTypes(probe_) || !restsOnTypes(seen));
    if (!probe_.isSafe || (holds && hasGoals()) || (!seen.isSafe && seen.suspectsRace && isWider)) {
      const plan::Result result = proofOf(candidate);
      holds = result.verdict == plan::Verdict::Proved && (holds || !probe_.isSafe);
      if (isWider && !result.findings.empty() && isNoMatterOfSize(result.findings[0])) {
        status_ = Status::Faulty;
        contract_ = candidate;
      }
    }
    if (holds) {
      contract_ = candidate;
      probe_.sizes = seen.sizes;
    }
    return holds;
  }

  /// Multiplies the upper ends of these scalars by 2^bits. False unless that stays safe.
  bool grow(const std::vector<std::size_t>& chosen, unsigned bits) {
    Contract wider = contract_;
    bool hasGrown = false;
    for (const std::size_t at : chosen) {
      std::int64_t& high = *wider.inputs[at].high;
      const std::int64_t raised = std::min(high << bits, greatestFor(wider.inputs[at].role));
      hasGrown |= std::exchange(high, raised) != raised;
    }
    wider.makeRoom(given_);
    return hasGrown && adopt(wider, true);
  }

  /// By as large a power of two as stays safe, whose exponent it gives.
  unsigned growFar(const std::vector<std::size_t>& chosen) {
    unsigned all = 0;
    for (const unsigned bits : {16, 8, 4, 2, 1}) all += grow(chosen, bits) ? bits : 0;
    return all;
  }

  /// All together, and then without those that something small holds back.
  void widen() {
    constexpr unsigned kFewBits = 2;
    std::vector<std::size_t> scalars;
    for (std::size_t at = 0; at < contract_.inputs.size(); ++at) {
      if (!contract_.inputs[at].role.isTable) scalars.push_back(at);
    }
    if (growFar(scalars) > kFewBits || scalars.size() == 1) return;
    std::erase_if(scalars, [&](std::size_t at) { return !grow({at}, 1); });
    growFar(scalars);
  }

  void dropNeedless() {
    const auto without = [&](std::size_t at, bool isWider,
                             const std::function<void(Contract::Input&)>& drop) {
      Contract weaker = contract_;
      drop(weaker.inputs[at]);
      return weaker.rangeOf(weaker.inputs[at]) == contract_.rangeOf(contract_.inputs[at]) &&
                     weaker.inputs[at].clauses == contract_.inputs[at].clauses
                 ? (contract_ = weaker, true)
                 : adopt(weaker, isWider);
    };
    for (std::size_t at = 0; at < contract_.inputs.size(); ++at) {
      for (std::size_t clause = contract_.inputs[at].clauses.size(); clause-- > 0;)
        without(at, false,
                [&](auto& input) { input.clauses.erase(input.clauses.begin() + clause); });
    }
    for (std::size_t at = 0; at < contract_.inputs.size(); ++at) {
      if (!without(at, false, [](auto& input) { input.low = input.high = std::nullopt; }))
        without(at, true, [](auto& input) { input.high.reset(); });
      // A range keeps a lower end, but needs only one.
      if (std::ranges::count(contract_.inputs[at].clauses, summary::Clause::Kind::AtLeast,
                             &summary::Clause::kind) != 0)
        without(at, false, [](auto& input) { input.low.reset(); });
    }
  }

  void stateSizes() {
    Contract sized = contract_;
    sized.sizes = probe_.sizes;
    for (const Binding& typed : check_.request.buffers) sized.sizes.erase(typed.name);
    if (!sized.sizes.empty() && probeOf(sized).isSafe) contract_ = sized;
  }

  const Stated& check_;
  driver::Compiler& compiler_;
  const Budget& outer_;
  Budget budget_;
  Fuel fuel_;
  std::uint64_t allowance_ = 0;                ///< The work of one trial.
  std::map<std::string, std::int64_t> given_;  ///< The upper ends that the flags state.
  bool usesSubGroups_ = false;
  bool meetsAsGroup_ = false;
  Contract contract_;
  Status status_ = Status::Undecided;
  summary::Probe probe_;  ///< If it is not safe, only a whole proof can tell.
};

}  // namespace

Inference inferContract(const Stated& check, driver::Compiler& compiler, const Budget& budget,
                        std::uint64_t work, BufferSizes sizes) {
  return Inferrer(check, compiler, budget, work).run(sizes);
}

}  // namespace clprove::cli
