#include <fmt/core.h>

#include "cli/commands.hpp"
#include "device/runner.hpp"
#include "support/error.hpp"

namespace clprove::cli {

Subcommand devicesCommand() {
  return {.name = "devices",
          .summary = "List the OpenCL and CUDA devices.",
          .run = [](const std::vector<std::string>& operands) {
            if (!operands.empty()) throw Error("'devices' takes no arguments");
            const std::vector<device::Description> devices = device::listDevices();
            device::chooseDevice(devices, "");  // Says how to get a device, if there is none.
            fmt::print("{}", device::formatDevices(devices));
            return 0;
          }};
}

}  // namespace clprove::cli
