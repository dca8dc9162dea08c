#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/function.hpp"
#include "plan/plan.hpp"

namespace clprove::explore::blind {

/// Ends a walk that cannot prove its launch.
struct Stuck {};

inline void require(bool condition) {
  if (!condition) throw Stuck{};
}

/// Who may touch each byte of a launch's buffers. It holds no values.
class Memory {
 public:
  /// Like `access`, throws Stuck.
  Memory(const plan::Plan& plan, const plan::Launch& launch, const ir::Function& function);

  /// Requires a Load or Store to be in bounds, aligned and free of conflicts with other work-items.
  /// `overflowed` says that the value stored may come from a signed overflow.
  void access(std::uint32_t item, const ir::Instruction& instruction, std::uint64_t object,
              std::uint64_t offset, bool overflowed);

 private:
  struct Window {
    std::optional<std::uint32_t> buffer;  ///< None for a constant table.
    std::uint64_t start = 0;
    std::uint64_t bytes = 0;
    std::uint32_t alignment = 1;
    bool isWritable = false;
  };
  struct Byte {
    std::uint32_t user : 30 = 0;  ///< The first work-item to touch it, plus 1.
    std::uint32_t isShared : 1 = 0;
    std::uint32_t isWritten : 1 = 0;
  };
  struct Buffer {
    std::vector<Byte> bytes;
    bool isRead = false;
    bool holdsOverflow = false;
  };

  std::vector<Window> windows_;  ///< By object; empty for those that the walk cannot follow.
  std::vector<Buffer> buffers_;
};

}  // namespace clprove::explore::blind
