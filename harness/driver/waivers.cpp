#include "driver/waivers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {

plan::Kind parseWaivableKind(const std::string& name) {
  using enum plan::Kind;
  std::vector<std::string> names;
  for (const plan::Kind kind : {DataRace, BenignRace, BarrierDivergence, Deadlock, OutOfBounds,
                                Misaligned, UninitializedRead, DivisionByZero, SignedOverflow,
                                UndefinedBehavior, Assertion, WrongResult, NonFinite}) {
    if (names.emplace_back(plan::name(kind)) == name) return kind;
  }
  throw Error(fmt::format("'{}' is not a kind of finding that can be allowed; {}", name,
                          suggestNames(name, names, "kinds")));
}

void addCommentWaivers(const frontend::Module& module, std::vector<plan::Waiver>& waivers) {
  for (const frontend::AllowComment& comment : module.allowComments()) {
    plan::Waiver waiver{.line = comment.location};
    try {
      waiver.kind = parseWaivableKind(comment.kind);
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}:{}: {}", comment.location.file, comment.location.line, error.what()));
    }
    const auto same = [&](const plan::Waiver& other) {
      return other.kind == waiver.kind && other.line == waiver.line;
    };
    if (std::none_of(waivers.begin(), waivers.end(), same)) waivers.push_back(waiver);
  }
}

}  // namespace clprove::driver
