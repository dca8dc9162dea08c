#include "device/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "device/inputs.hpp"
#include "device/oracle.hpp"
#include "device/source.hpp"
#include "plan/open_sizes.hpp"
#include "support/text.hpp"
#include "term/traverse.hpp"

namespace clprove::device {
namespace {

/// More than any device has, and an `int` holds it.
constexpr std::uint64_t kMostSharedBytes = 1 << 30;

/// Why the case cannot be run on any device, or nothing.
std::string obstacle(const ProvedCase& proved, const std::string& language) {
  std::uint64_t total = 0;
  for (const std::uint64_t bytes : proved.evidence.bufferBytes)
    total += std::min(bytes, kMaxRunBytes + 1);
  if (total > kMaxRunBytes)
    return fmt::format("the buffers hold more than the {} MiB of a run file", kMaxRunBytes >> 20);
  for (const plan::Waiver& waiver : proved.settings.waivers)
    if (waiver.kind != plan::Kind::BenignRace && waiver.kind != plan::Kind::SignedOverflow &&
        waiver.kind != plan::Kind::NonFinite && waiver.kind != plan::Kind::DataRace &&
        waiver.kind != plan::Kind::UninitializedRead && !proved.inputs)
      return fmt::format("a device may do anything at the waived {}", plan::name(waiver.kind));
  bool hasKernel = false;
  for (const plan::Launch& launch : proved.plan.launches) {
    if (launch.role != plan::Launch::Role::Kernel) continue;
    hasKernel = true;
    if (proved.plan.programs[launch.program].language != language)
      return "its kernels are in two languages";
    for (const plan::Argument& argument : launch.arguments) {
      const auto* part = std::get_if<plan::BufferArgument>(&argument);
      if (part != nullptr && part->image[0] != 0) return "the runner does not pass images";
      if (part != nullptr && part->origin != 0)
        return "the runner does not pass pointers into the middle of a buffer";
    }
  }
  return hasKernel ? "" : "no kernel is launched";
}

RunFile::Argument convert(const ProvedCase& proved, std::size_t launch, std::size_t parameter) {
  const plan::Argument& argument = proved.plan.launches[launch].arguments[parameter];
  if (const auto* given = std::get_if<plan::ValueArgument>(&argument)) {
    const term::Layout& layout = proved.parameters.at(launch).at(parameter);
    RunFile::Value value{layout.size, {}};
    for (std::size_t i = 0; i < given->fields.size(); ++i)
      value.fields.push_back({layout.fields.at(i).offset, given->fields[i]});
    return value;
  }
  if (const auto* part = std::get_if<plan::BufferArgument>(&argument))
    return RunFile::Part{
        part->buffer, part->offset,
        part->bytes.value_or(proved.evidence.bufferBytes[part->buffer] - part->offset)};
  if (std::holds_alternative<plan::LocalArgument>(argument))
    return RunFile::Local{proved.evidence.localBytes.at(launch).at(parameter)};
  return plan::NullArgument{};
}

RunFile::Source cudaSource(const ProvedCase& proved, const plan::Launch& launch) {
  const Program& program = proved.plan.programs[launch.program];
  std::vector<std::string> options = program.options;
  std::erase_if(options, [](const std::string& option) {
    return option.starts_with("-D") || option.starts_with("-U") || option.starts_with("-I");
  });
  if (std::ranges::none_of(options,
                           [](const std::string& one) { return one.starts_with("-std="); }))
    options.emplace_back("-std=c++17");
  return {kCuda, proved.deviceText(program, launch.function), join(options, " ")};
}

void pass(RunFile::Launch& launch, const Route& route, RunFile::Argument argument) {
  const auto* part = std::get_if<RunFile::Part>(&argument);
  switch (route.kind) {
    case Route::Kind::Parameter: launch.arguments.push_back(std::move(argument)); break;
    case Route::Kind::Member:
      if (part != nullptr)
        std::get<RunFile::Value>(launch.arguments.at(route.owner))
            .pointers.push_back({route.offset, *part});
      break;
    case Route::Kind::DynamicShared:
      launch.sharedBytes = std::min(std::get<RunFile::Local>(argument).bytes, kMostSharedBytes);
      break;
    case Route::Kind::Variable:
      launch.variables.push_back({route.name, std::get<RunFile::Part>(argument)});
  }
}

void addLaunches(const ProvedCase& proved, RunFile& file) {
  const bool isCuda = file.language == kCuda;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> sourceOf;
  for (std::size_t index = 0; index < proved.plan.launches.size(); ++index) {
    const plan::Launch& launch = proved.plan.launches[index];
    if (launch.role != plan::Launch::Role::Kernel) continue;
    const auto [source, isNew] =
        sourceOf.try_emplace({launch.program, isCuda ? launch.function : ""}, file.sources.size());
    if (isNew)
      file.sources.push_back(
          isCuda ? cudaSource(proved, launch)
                 : deviceSource(proved.plan.programs[launch.program], proved.preprocess));
    RunFile::Launch run{source->second,
                        launch.function,
                        plan::geometryAt(proved.plan, index, proved.evidence.fixed),
                        {}};
    const std::vector<bool>& isOpen = proved.evidence.anyLocalSize;
    // No CUDA runtime chooses a block's size.
    if (!run.geometry.local && (isCuda || !(index < isOpen.size() && isOpen[index])))
      run.geometry.local = proved.evidence.dispatch.localSizes.at(index);
    for (std::size_t parameter = 0; parameter < launch.arguments.size(); ++parameter)
      pass(run, isCuda ? proved.routes.at(index).at(parameter) : Route{},
           convert(proved, index, parameter));
    file.launches.push_back(std::move(run));
  }
}

/// The leaves of the terms that the runner evaluates.
std::vector<term::Term> leaves(const RunFile& file) {
  std::vector<term::Term> roots;
  for (const RunFile::Claim& claim : file.claims) roots.push_back(claim.actual);
  for (const RunFile::Launch& launch : file.launches)
    for (const RunFile::Argument& argument : launch.arguments)
      if (const auto* value = std::get_if<RunFile::Value>(&argument))
        for (const RunFile::Field& field : value->fields) roots.push_back(field.value);
  std::vector<term::Term> terms = term::reachable(*file.terms, roots);
  std::erase_if(terms, [&](term::Term term) {
    const term::Op op = file.terms->node(term).op;
    return op != term::Op::Input && op != term::Op::InputAt;
  });
  return terms;
}

void addTrials(const ProvedCase& proved, RunFile& file) {
  const Oracle oracle(proved.plan, proved.evidence, proved.settings);
  file.claims = oracle.claims();
  std::set<term::SymbolId> symbols;
  std::vector<term::Assignment::Cell> looseCells;
  for (const term::Term leaf : leaves(file)) {
    const term::Node& node = file.terms->node(leaf);
    symbols.insert(node.c);
    const auto holds = [&](const RunFile::Buffer& buffer) { return buffer.contents == node.c; };
    if (node.op == term::Op::Input && !file.terms->has(leaf, term::kHasSnapshot) &&
        std::none_of(file.buffers.begin(), file.buffers.end(), holds))
      looseCells.emplace_back(node.c, file.terms->immediate(leaf));
  }
  for (const plan::Snapshot& snapshot : proved.plan.snapshots)
    if (symbols.contains(snapshot.symbol)) file.snapshots.push_back(oracle.renumber(snapshot));

  const auto flavours = proved.inputs
                            ? std::vector{Flavour::Given}
                            : std::vector{Flavour::SmallIntegers, Flavour::Random, Flavour::Edges};
  for (const Flavour flavour : flavours) {
    Inputs inputs(proved, flavour);
    if (flavour != Flavour::Given && !inputs.meetAssumptions()) continue;
    Trial trial{.name = std::string(name(flavour))};
    for (std::uint32_t buffer = 0; buffer < file.buffers.size(); ++buffer)
      trial.buffers.push_back(inputs.contents(buffer));
    for (const auto& cell : looseCells)
      trial.inputs.cells[cell] = inputs.get(cell.first, cell.second);
    trial.expected = oracle.expect(
        [&](term::SymbolId symbol, std::uint64_t index) { return inputs.get(symbol, index); });
    trial.expected.listsAllWrites = flavour != Flavour::Given;
    file.trials.push_back(std::move(trial));
  }
  if (file.trials.empty()) file.skip = "no input that meets the assumptions was found";
}

}  // namespace

std::string exportRunFile(const ProvedCase& proved) {
  RunFile file;
  file.name = proved.plan.name;
  for (const plan::Launch& launch : proved.plan.launches) {
    if (launch.role == plan::Launch::Role::Kernel)
      file.language = proved.plan.programs[launch.program].language;
  }
  file.skip = obstacle(proved, file.language);
  if (!file.skip.empty()) return encodeRunFile(file);

  file.exactFloats = proved.settings.exactFloats;
  file.subGroupSize = proved.evidence.dispatch.subGroupSize;
  file.terms = proved.plan.terms;
  file.buffers = runBuffers(proved.plan, proved.evidence);
  addLaunches(proved, file);
  addTrials(proved, file);
  return encodeRunFile(file);
}

}  // namespace clprove::device
