#include "driver/run_files.hpp"

#include <fmt/core.h>

#include <cctype>
#include <optional>

#include "device/export.hpp"
#include "frontend/module.hpp"
#include "solver/solver.hpp"
#include "support/files.hpp"

namespace clprove::driver {
namespace {

constexpr std::size_t kMaxStemLength = 100;

std::string portableStem(const std::string& name) {
  std::string stem;
  for (const char character : name.substr(0, kMaxStemLength)) {
    if (std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_') {
      stem += character;
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem;
}

device::Route::Kind kindOf(ir::Parameter::Origin origin) {
  switch (origin) {
    case ir::Parameter::Origin::Declared: break;
    case ir::Parameter::Origin::Member: return device::Route::Kind::Member;
    case ir::Parameter::Origin::DynamicShared: return device::Route::Kind::DynamicShared;
    case ir::Parameter::Origin::Variable: return device::Route::Kind::Variable;
  }
  return device::Route::Kind::Parameter;
}

}  // namespace

std::string makeRunFile(const prove::Task& task, const plan::Evidence& evidence, Compiler& compiler,
                        const std::optional<term::Assignment>& inputs) {
  device::ProvedCase proved{task.plan, evidence, task.settings};
  proved.inputs = inputs;
  for (const ir::Function* function : task.code) {
    std::vector<term::Layout>& layouts = proved.parameters.emplace_back();
    std::vector<device::Route>& routes = proved.routes.emplace_back();
    for (const ir::Parameter& parameter : function->parameters) {
      layouts.push_back(parameter.layout);
      routes.push_back(
          {kindOf(parameter.origin), parameter.owner, parameter.offset, parameter.qualifiedName});
    }
  }
  std::optional<solver::Solver> solver;
  proved.nearest = [&](const term::Assignment& wish) -> std::optional<term::Assignment> {
    if (!solver) {
      solver.emplace(*task.plan.terms, task.budget, solver::Options{.seed = task.settings.seed});
      solver->setAssumptions(evidence.assumptions);
    }
    solver::Answer answer = solver->nearest(wish);
    if (answer.status != solver::Answer::Status::Sat) return std::nullopt;
    return std::move(answer.witness);
  };
  proved.preprocess = frontend::preprocess;
  proved.deviceText = [&](const Program& program, const std::string& kernel) {
    return compiler.compile(program).deviceSource(kernel);
  };
  return device::exportRunFile(proved);
}

void saveRunFiles(const std::vector<std::string>& texts, const std::string& folder,
                  const std::string& stem) {
  const std::size_t digits = std::to_string(texts.size()).size();
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const std::string number = texts.size() == 1 ? "" : fmt::format(".{:0{}}", index + 1, digits);
    writeFileAtomically(joinPath(folder, stem + number + std::string(device::kRunFileSuffix)),
                        texts[index]);
  }
}

std::vector<std::string> findRunFiles(const std::string& folder) {
  return findFiles(folder, device::kRunFileSuffix);
}

void exportRunFiles(const std::vector<std::string>& paths, const std::string& folder,
                    std::size_t job, const std::string& resultName) {
  std::vector<std::string> texts;
  texts.reserve(paths.size());
  for (const std::string& path : paths) texts.push_back(readFile(path));
  saveRunFiles(texts, folder, fmt::format("{:04}-{}", job + 1, portableStem(resultName)));
}

}  // namespace clprove::driver
