#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"

/// What the layer writes down about an application, in the application's own process.
namespace clprove::capture {

/// The name of some bytes in a Journal. Equal names mean equal bytes.
using BlobName = std::string;

/// What the layer is asked to do.
struct Request {
  /// Shell patterns for the kernels whose buffers are wanted; empty for all.
  std::vector<std::string> kernels;
  /// How many bytes of buffers each process may copy.
  std::uint64_t maxBytes = std::uint64_t{256} << 20;
  bool copiesResults = true;
  /// A proof may rest on contents, so those of every launch of a large family are needed.
  bool trustsContents = false;
  /// Binaries whose source is not known are refused, so that a cache of them is filled anew.
  bool refusesBinaries = false;

  [[nodiscard]] bool wants(const std::string& kernel) const;
};

/// One source text as it was compiled.
struct Unit {
  std::string text;
  std::string directory;  ///< The process's working folder.
  /// One word each, with an option's value joined to it. Those with -I are the whole search path.
  std::vector<std::string> options;
  std::map<std::string, std::string> includes;  ///< By absolute path.
};

/// A program on one device.
struct Build {
  std::vector<Unit> units;  ///< Several if it was linked; none if its source is not known.
  std::string device;
  /// NAME=VALUE, if the device would tell them.
  std::optional<std::vector<std::string>> macros;
  bool mayHavePartialGroups = true;  ///< False if the device says that it runs none.
};

/// What clSetKernelArg was given. Only the kernel's signature says what a value or a size is for.
struct Argument {
  enum class Kind : std::uint8_t { Unset, Value, Size, Memory, Image };
  enum class Access : std::uint8_t { ReadWrite, ReadOnly, WriteOnly };
  /// Bytes of this argument that another one has too, where one of the two is an image that was
  /// made from that memory.
  struct Alias {
    std::uint32_t argument = 0;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
  };
  Kind kind = Kind::Unset;
  std::vector<std::uint8_t> value;
  std::uint64_t bytes = 0;
  std::uint32_t region = 0;  ///< For Memory and Image.
  std::uint64_t offset = 0;  ///< In the region.
  plan::Extent image{0, 0, 0};
  std::uint64_t origin = 0;  ///< Where a pointer to shared virtual memory is in its allocation.
  Access access = Access::ReadWrite;
  std::vector<Alias> aliases;
};

/// All of a launch but the contents of its memory.
struct Launch {
  BlobName build;
  std::string kernel;
  plan::Geometry geometry;
  std::vector<Argument> arguments;
  /// The sizes of stretches of memory that do not overlap. Arguments that overlap share one.
  std::vector<std::uint64_t> regions;
};

/// So many launches that differ only in their scalars are proved together.
inline constexpr std::size_t kLeastFamily = 8;

/// The same for launches that differ only in their scalars.
std::string familyOf(Launch launch);

/// The contents of each region of a launch, where they were captured.
struct Contents {
  std::vector<std::optional<BlobName>> before;
  std::vector<std::optional<BlobName>> after;  ///< Empty unless the launch was seen to end.
  std::string omission;                        ///< Why some are missing.
};

/// Equal runs of bytes, in rows and slices.
struct Area {
  static constexpr std::uint64_t kHostMemory = 0;
  /// Numbers the allocations of a process. In the host's own memory, offsets are addresses.
  std::uint64_t memory = kHostMemory;
  std::uint64_t offset = 0;
  plan::Extent size{0, 1, 1};  ///< The bytes of a row, the rows of a slice, and the slices.
  std::uint64_t rowPitch = 0;
  std::uint64_t slicePitch = 0;

  [[nodiscard]] std::uint64_t end() const {
    return offset + size[0] + (size[1] - 1) * rowPitch + (size[2] - 1) * slicePitch;
  }
  /// By their first and last bytes alone.
  [[nodiscard]] bool mayOverlap(const Area& other) const {
    return memory == other.memory && offset < other.end() && other.offset < end();
  }
  friend bool operator==(const Area&, const Area&) = default;
};

/// What a command does with some memory. A launch is given it, and may do less.
struct Use {
  Area area;
  bool writes = false;
  std::uint32_t argument = 0;  ///< Of a launch.
  bool isByPointer = false;    ///< A transfer was given its address.
  friend bool operator==(const Use&, const Use&) = default;
};

/// A command, as far as a report needs it.
struct Party {
  std::string name;          ///< Of the function that enqueued it, or of a launch's kernel.
  std::uint64_t number = 0;  ///< Commands and queues count from 1 in each process.
  std::uint64_t queue = 0;
  std::string launch;  ///< Encoded. Empty for a transfer, as are the rest.
  BlobName build;
  std::vector<std::optional<BlobName>> contents;
};

/// Uses of one memory that nothing orders, one of which may write.
struct Hazard {
  enum class Kind : std::uint8_t {
    Unordered,
    Mapped,     ///< The second runs while the first has the memory mapped.
    Unawaited,  ///< The host never waits for the second, which brings it what the first leaves.
  };
  Kind kind = Kind::Unordered;
  std::array<Party, 2> parties;  ///< With Unawaited, the first may have the number 0 and be none.
  std::array<Use, 2> uses;
  /// There were too many between commands of these names and arguments, and no more are recorded.
  bool standsForMore = false;
};

struct Event {
  enum class Kind : std::uint8_t {
    Launched,     ///< `text` is an encoded Launch.
    BuildFailed,  ///< `subject` is a Build, and `text` the device's log.
    Remark,       ///< `text` is for the user.
    Lost,         ///< Something could not be recorded; `text` says why.
    Hazard,
  };
  Kind kind = Kind::Remark;
  BlobName subject;
  Contents contents;
  std::string text;
  std::optional<Hazard> hazard;
};

/// For the types above; `decode` throws Error.
template <class Record>
std::string encode(const Record& record);
template <class Record>
Record decode(const std::string& text);

}  // namespace clprove::capture
