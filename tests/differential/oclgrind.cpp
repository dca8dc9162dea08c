#include "oclgrind.hpp"

#include <fmt/core.h>

#include <sstream>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace clprove::test {
namespace {

std::string simulatorFile(const Launch& launch, const Memory& initial) {
  std::string text =
      fmt::format("kernel.cl\n{}\n{} 1 1\n{} 1 1\n", launch.kernel, launch.global, launch.local);
  for (const Cells& cells : initial) {
    text += fmt::format("<size={} uint dump>", cells.size() * 4);
    for (const std::uint64_t cell : cells) text += fmt::format(" {}", cell);
    text += '\n';
  }
  return text;
}

/// Each buffer is dumped under a heading, a cell to a line: "  out[3] = 7".
Memory parseDump(const std::string& output) {
  Memory memory;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Argument ")) memory.emplace_back();
    if (const auto at = line.find("] = "); at != std::string::npos && !memory.empty())
      memory.back().push_back(std::stoull(line.substr(at + 4)));
  }
  return memory;
}

/// A report is a paragraph with an indented rest.
std::vector<std::string> parseFaults(const std::string& errors) {
  std::vector<std::string> faults;
  std::istringstream lines(errors);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.front() == '\t' || lines.peek() != '\t') continue;
    // To us, copying an uninitialised value is no fault until it reaches global memory.
    if (line.starts_with("Uninitialized value written to local")) continue;
    std::string rest;
    for (std::string more; lines.peek() == '\t' && std::getline(lines, more);) rest += more;
    // Nor is handing it to a built-in, which Oclgrind takes for a branch.
    if (line.starts_with("Controlflow depends") && rest.find("call ") != std::string::npos)
      continue;
    faults.push_back(line);
  }
  return faults;
}

}  // namespace

Simulation simulate(const Launch& launch, const Memory& initial) {
  const TemporaryDirectory folder;
  writeFileAtomically(joinPath(folder.path(), "kernel.cl"), launch.source);
  writeFileAtomically(joinPath(folder.path(), "run.sim"), simulatorFile(launch, initial));
  Command command{
      .arguments = {"oclgrind-kernel", "run.sim", "--build-options", "-cl-opt-disable -w",
                    "--num-threads", "1", "--data-races", "--uninitialized"},
      .directory = folder.path(),
      .timeoutSeconds = 300};
  Completion done = runProcess(command);
  // Its tracking of uninitialised values may crash, before or after it reports a fault.
  if (done.signal != 0) {
    if (auto faults = parseFaults(done.errors); !faults.empty()) return {faults, {}};
    command.arguments.pop_back();
    done = runProcess(command);
  }
  if (!done.succeeded())
    throw Error(fmt::format("Oclgrind failed, signal {}: {}", done.signal, done.errors));
  return {parseFaults(done.errors), parseDump(done.output)};
}

}  // namespace clprove::test
