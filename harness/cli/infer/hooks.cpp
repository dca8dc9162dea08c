#include "cli/infer/hooks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/check/format_line.hpp"
#include "cli/check/planning.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

constexpr std::int64_t kImplausible = 1 << 20;
constexpr std::uint64_t kWorkOfInference = 1 << 27;
constexpr std::uint64_t kWorkOfAdvice = 1 << 22;

/// The integer scalars of a witness, where one that it leaves out is 0.
std::map<std::string, std::int64_t> scalarsOf(const plan::Finding& finding,
                                              const Contract& contract) {
  std::map<std::string, std::int64_t> values;
  for (const Contract::Input& input : contract.inputs) {
    if (!input.role.isTable) values[input.role.name] = 0;
  }
  for (const plan::NamedValue& input : finding.explanation.inputs)
    values[input.name] = std::strtoll(input.value.c_str(), nullptr, 10);
  return values;
}

/// Puts the values that the contract rules out first, in the message and among the inputs.
void nameOddValues(plan::Finding& finding, const Contract& contract) {
  std::vector<plan::NamedValue>& inputs = finding.explanation.inputs;
  std::vector<std::string> odd;
  const std::map<std::string, std::int64_t> values = scalarsOf(finding, contract);
  std::vector<std::string> names = contract.brokenBy(values);
  // Shrinking leaves zeros that no fault needs, but nothing negative or huge.
  const auto isSmall = [&](const std::string& name) {
    return values.at(name) >= 0 && values.at(name) < kImplausible;
  };
  if (!std::ranges::all_of(names, isSmall)) std::erase_if(names, isSmall);
  for (const std::string& name : names) {
    auto input = std::ranges::find(inputs, name, &plan::NamedValue::name);
    if (input == inputs.end()) input = inputs.insert(inputs.end(), {name, "0"});
    const std::string text = fmt::format("{} = {}", name, input->value);
    std::rotate(inputs.begin() + static_cast<std::ptrdiff_t>(odd.size()), input, input + 1);
    odd.push_back(text);
  }
  if (!odd.empty()) finding.message = fmt::format("with {}: {}", join(odd, ", "), finding.message);
}

/// With nothing proved, only a negative value, a huge one or a factor of 0 is known to be odd.
Contract plausibleValues(Contract contract) {
  for (Contract::Input& input : contract.inputs)
    input = {input.role, input.role.isPositive ? 1 : 0, kImplausible};
  return contract;
}

bool isBlamed(const plan::Finding& finding) {
  return finding.severity == plan::Severity::Error && finding.kind != plan::Kind::Unsupported &&
         finding.kind != plan::Kind::Assertion && finding.kind != plan::Kind::WrongResult &&
         !finding.inReference;
}

/// The kernel has a fault for likely values too, which those of a finding may distract from.
bool pointToInference(plan::Result& result, Contract contract) {
  for (Contract::Input& input : contract.inputs) input = {input.role, 0, kImplausible};
  bool hasChanged = false;
  for (plan::Finding& finding : result.findings) {
    if (!isBlamed(finding) || contract.brokenBy(scalarsOf(finding, contract)).empty()) continue;
    nameOddValues(finding, contract);
    finding.help = "a fault remains for the values that a host would pass; add --infer to see it";
    hasChanged = true;
  }
  return hasChanged;
}

}  // namespace

driver::Inferred planInferred(const Stated& check, driver::Compiler& compiler,
                              const Budget& budget) {
  const Inference found = inferContract(check, compiler, budget, kWorkOfInference);
  const Request request = found.contract.addedTo(check.request);
  driver::Inferred inferred{makePlan(request, check.path, check.text, compiler), check.settings};
  const plan::Plan bare =
      makePlan(check.request, check.path, check.text, compiler, ImageSides::Open);
  for (plan::Assumption& assumption : inferred.plan.assumptions) {
    if (std::ranges::count(bare.assumptions, assumption.text, &plan::Assumption::text) == 0)
      assumption.text += " (inferred)";
  }
  if (found.contract.subGroupSize) inferred.settings.subGroupSize = found.contract.subGroupSize;
  inferred.checkLine = formatCheckLine(request, inferred.plan.name, inferred.settings);
  if (found.status == Inference::Status::Safe)
    inferred.remark = "the search for a contract was cut short, so a weaker one may do";
  return inferred;
}

bool suggestRanges(plan::Result& result, const Stated& check, driver::Compiler& compiler,
                   const Budget& budget) {
  if (std::ranges::none_of(result.findings, isBlamed) || budget.secondsLeft() < 1) return false;
  const Inference found = inferContract(check, compiler, budget, kWorkOfAdvice, BufferSizes::Open);
  if (found.status == Inference::Status::Faulty) return pointToInference(result, found.contract);
  const bool isSafe = found.status != Inference::Status::Undecided;
  const Contract contract = isSafe ? found.contract : plausibleValues(found.contract);
  std::vector<std::string> flags = wordsOf(contract.flags());
  if (flags.empty()) return false;
  for (std::size_t at = 0; !isSafe && at < contract.inputs.size(); ++at)
    flags[at] = fmt::format("--arg {}=LO..HI", contract.inputs[at].role.name);
  const std::string help =
      isSafe
          ? fmt::format("the kernel is safe with {}; state what your host ensures, or add --infer",
                        join(flags, " "))
          : fmt::format(
                "sizes and indices may hold any value here; state their ranges with {}, or add "
                "--infer",
                join(flags, " "));
  bool isFirst = true;
  for (plan::Finding& finding : result.findings) {
    if (!isBlamed(finding)) continue;
    if (finding.witness) nameOddValues(finding, contract);
    if (std::exchange(isFirst, false))
      finding.help = finding.help.empty() || finding.witness ? help : finding.help + "; " + help;
  }
  return true;
}

}  // namespace clprove::cli
