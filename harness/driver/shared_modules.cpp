#include "driver/shared_modules.hpp"

#include <functional>
#include <future>

#include "plan/json/forms.hpp"
#include "support/files.hpp"

namespace clprove::driver {
namespace {

/// They count towards the memory of every later check.
constexpr std::size_t kMostSharedModules = 4;

std::string offerPath(const std::string& folder, std::size_t number) {
  return joinPath(folder, "program-" + std::to_string(number));
}

/// A thread allocates from an arena of its own. In the main one, the gaps that loading leaves would
/// make each child copy pages all over the module.
std::unique_ptr<frontend::Module> loadApart(const Program& program, const std::string& memoFolder) {
  const auto load = [&] {
    return std::make_unique<frontend::Module>(program, frontend::Toolchain{nullptr, memoFolder});
  };
  return std::async(std::launch::async, load).get();
}

}  // namespace

void SharedModules::offer(const Compiler& compiler, const std::string& folder) {
  std::size_t count = 0;
  for (const auto& [program, module] : compiler.modules()) {
    if (program.appendix.empty())
      writeFileAtomically(offerPath(folder, count++), plan::encode(program));
  }
}

void SharedModules::adopt(const std::string& folder, const std::string& memoFolder) {
  for (std::size_t number = 0; pathExists(offerPath(folder, number)); ++number) {
    try {
      const std::string saved = readFile(offerPath(folder, number));
      if (offered_.insert(std::hash<std::string>{}(saved)).second) continue;
      const auto program = plan::decode<Program>(saved);
      if (modules_.contains(program)) continue;
      byAge_.push_back(modules_.emplace(program, loadApart(program, memoFolder)).first);
    } catch (const std::exception&) {
      continue;  // Each check loads it for itself, and says what is wrong.
    }
    if (byAge_.size() <= kMostSharedModules) continue;
    modules_.erase(byAge_.front());
    byAge_.pop_front();
  }
}

}  // namespace clprove::driver
