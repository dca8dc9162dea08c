#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/numbers.hpp"
#include "cli/options.hpp"

namespace clprove::cli {

/// NAME=VALUE.
struct Binding {
  std::string name;
  std::string value;
};

/// What the flags of one check say, before they have met the kernel.
struct Request {
  std::string kernel;
  std::string global;  ///< Empty if it is not given.
  std::string grid;    ///< In place of that, in blocks.
  std::string shared;
  std::optional<Sizes> local;
  std::optional<Sizes> offset;
  std::vector<Binding> buffers;  ///< Each name once.
  std::vector<Binding> values;   ///< Each name once; "v.x" overrides an earlier "v".
  std::vector<std::string> assumptions;
  std::vector<std::string> claims;
  std::string referenceFile;  ///< Empty for the kernel's.
  std::string reference;
  std::string referenceGlobal;
  std::string referenceGrid;
  std::optional<Sizes> referenceLocal;
  std::vector<std::string> buildOptions;
  bool infers = false;

  [[nodiscard]] bool hasLaunch() const { return !global.empty() || !grid.empty(); }
};

/// The flags that write to `request`, but for its build options.
OptionGroup requestOptions(Request& request);

}  // namespace clprove::cli
