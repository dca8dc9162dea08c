#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "capture/recording.hpp"
#include "driver/application/footprint.hpp"
#include "driver/compiler.hpp"
#include "driver/instrumentation.hpp"

namespace clprove::driver {

/// What the commands of a recording are examined with.
struct Examination {
  const capture::Journal& journal;
  const std::map<capture::BlobName, Program>& programs;
  const plan::Settings& settings;
  const Budget& budget;
  Compiler& compiler;
  /// By launch, its contents, and whether all groups ran.
  std::map<std::tuple<std::string, std::vector<std::optional<capture::BlobName>>, bool>, Footprint>
      footprints;
};

/// What a transfer or a launch does with one memory. All offsets are in that memory. Everything
/// here throws GaveUp if the launch cannot be followed.
class CommandUse {
 public:
  struct Touches {
    std::vector<Touch> all;
    bool areReal = true;        ///< The command made them, in the recorded run.
    bool areExhaustive = true;  ///< It can make no others, in any run.
  };

  CommandUse(Examination& examination, const capture::Party& party, const capture::Use& use);

  /// As far as its code tells.
  [[nodiscard]] const ParameterUse& mayDo() const { return mayDo_; }
  [[nodiscard]] Touches touches(bool allGroups) const;
  /// Whether a launch is proved never to write these bytes, or never to touch them.
  [[nodiscard]] bool avoids(ByteSet::Run bytes, bool onlyWrites) const;

  /// "out[3]"; empty for a transfer.
  [[nodiscard]] std::string cellAt(std::uint64_t offset) const;
  /// Null for a transfer.
  [[nodiscard]] const Program* program() const { return program_; }

 private:
  [[nodiscard]] const ir::Parameter& parameter() const {
    return kernel_->parameters[use_.argument];
  }
  [[nodiscard]] bool isImage() const { return parameter().kind == ir::Parameter::Kind::Image; }
  [[nodiscard]] ByteSet inMemory(const ByteSet& ofArgument) const;

  Examination& examination_;
  const capture::Party& party_;
  const capture::Use& use_;
  capture::Launch launch_;
  const Program* program_ = nullptr;
  const ir::Function* kernel_ = nullptr;
  ParameterUse mayDo_;
};

}  // namespace clprove::driver
