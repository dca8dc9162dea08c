#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace clprove::cli;
  Session session;
  const std::vector<Subcommand> commands{
      checkCommand(session), runApplicationCommand(session), replayCommand(session), newCommand(),
      devicesCommand(),
  };
  return runProgram("clprove", "Proves OpenCL kernels for every input and every schedule.",
                    commands, session, argc, argv);
}
