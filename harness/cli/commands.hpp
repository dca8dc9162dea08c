#pragma once

#include "cli/command.hpp"

/// The commands of `clprove`. The session must outlive them.
namespace clprove::cli {

Subcommand checkCommand(Session& session);
Subcommand runApplicationCommand(Session& session);
Subcommand replayCommand(Session& session);
Subcommand newCommand();
Subcommand devicesCommand();

}  // namespace clprove::cli
