#pragma once

#include <functional>
#include <optional>
#include <string>

#include "plan/result.hpp"
#include "plan/settings.hpp"
#include "support/budget.hpp"
#include "support/descriptor.hpp"
#include "support/interrupt.hpp"

namespace clprove::driver {

/// A forked process that makes one result, within a budget that it need not cooperate with.
class Worker {
 public:
  /// How the process reports.
  struct Channel {
    /// The last result counts, even if the process is killed afterwards.
    std::function<void(const plan::Result&)> deliver;
    /// Gives the name for a result that the process itself may not get to make.
    std::function<void(const std::string&)> rename;
  };
  using Work = std::function<void(const Budget&, const Channel&)>;

  /// `folder` is an empty one of its own, which also takes its temporary files.
  Worker(std::string name, const std::string& folder, const plan::Settings& limits,
         const Work& work);
  /// Kills the process if it still runs.
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Becomes readable when there is news for `poll`.
  [[nodiscard]] int descriptor() const { return news_.reader.number(); }
  /// Never blocks for long. Gives the result once the process has ended, or has been killed for
  /// overrunning its budget; it must not be called again after that.
  std::optional<plan::Result> poll();
  /// The name, and the last thing that the process said it was doing.
  [[nodiscard]] std::string status() const;

 private:
  [[noreturn]] void workAndExit(const Work& work) noexcept;
  bool hasEnded();
  [[nodiscard]] std::optional<GaveUp> overrun() const;
  int stop();
  [[nodiscard]] plan::Result resultOfSilence(int status, const std::optional<GaveUp>& cause) const;

  std::string name_;
  std::string resultPath_;
  std::string namePath_;
  double timeoutSeconds_;
  Budget budget_;
  Pipe news_;
  std::string progress_;
  int process_ = 0;
  std::optional<InterruptGuard> guard_;
};

}  // namespace clprove::driver
