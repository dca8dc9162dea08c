#pragma once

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
};

/// What clSetKernelArg was given. Only the kernel's signature says what a value or a size is for.
struct Argument {
  enum class Kind : std::uint8_t { Unset, Value, Size, Memory, Image };
  Kind kind = Kind::Unset;
  std::vector<std::uint8_t> value;
  std::uint64_t bytes = 0;
  std::uint32_t region = 0;  ///< For Memory and Image.
  std::uint64_t offset = 0;  ///< In the region.
  plan::Extent image{0, 0, 0};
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

/// The contents of each region of a launch, where they were captured.
struct Contents {
  std::vector<std::optional<BlobName>> before;
  std::vector<std::optional<BlobName>> after;  ///< Empty unless the launch was seen to end.
  std::string omission;                        ///< Why some are missing.
};

struct Event {
  enum class Kind : std::uint8_t {
    Launched,     ///< `subject` is a Launch.
    BuildFailed,  ///< `subject` is a Build, and `text` the device's log.
    Remark,       ///< `text` is for the user.
    Lost,         ///< Something could not be recorded; `text` says why.
  };
  Kind kind = Kind::Remark;
  BlobName subject;
  Contents contents;
  std::string text;
};

/// For the types above; `decode` throws Error.
template <class Record>
std::string encode(const Record& record);
template <class Record>
Record decode(const std::string& text);

}  // namespace clprove::capture
