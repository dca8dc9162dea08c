#include "capture/records.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "plan/json/archive.hpp"

namespace clprove::capture {

using plan::Archive;

// These are found by argument-dependent lookup, so they cannot be in an unnamed namespace.

static void describe(const Archive& archive, Request& request) {
  archive.header("clprove-capture", 2);
  archive.field("kernels", request.kernels).field("maxBytes", request.maxBytes);
  archive.field("copiesResults", request.copiesResults);
  archive.field("trustsContents", request.trustsContents);
  archive.field("refusesBinaries", request.refusesBinaries);
}

static void describe(const Archive& archive, Unit& unit) {
  archive.field("text", unit.text)
      .field("directory", unit.directory)
      .field("options", unit.options)
      .field("includes", unit.includes);
}

static void describe(const Archive& archive, Build& build) {
  archive.field("units", build.units).field("device", build.device).field("macros", build.macros);
  archive.field("mayHavePartialGroups", build.mayHavePartialGroups);
}

static void describe(const Archive& archive, Argument::Alias& alias) {
  archive.field("argument", alias.argument).field("first", alias.first).field("end", alias.end);
}

static void describe(const Archive& archive, Argument& argument) {
  constexpr std::array<std::string_view, 5> kKinds{"unset", "value", "size", "memory", "image"};
  archive.member("kind").enumerator(argument.kind, kKinds);
  archive.field("value", argument.value)
      .field("bytes", argument.bytes)
      .field("region", argument.region)
      .field("offset", argument.offset)
      .field("image", argument.image)
      .field("origin", argument.origin)
      .field("aliases", argument.aliases);
  constexpr std::array<std::string_view, 3> kAccesses{"read-write", "read-only", "write-only"};
  archive.member("access").enumerator(argument.access, kAccesses);
}

static void describe(const Archive& archive, Launch& launch) {
  // The plan's own form of a geometry would bring the terms into the application with it.
  plan::Geometry& geometry = launch.geometry;
  archive.field("build", launch.build)
      .field("kernel", launch.kernel)
      .field("dimensions", geometry.dimensions)
      .field("global", geometry.global)
      .field("local", geometry.local)
      .field("offset", geometry.offset)
      .field("arguments", launch.arguments)
      .field("regions", launch.regions);
}

static void describe(const Archive& archive, Use& use) {
  archive.field("memory", use.area.memory)
      .field("offset", use.area.offset)
      .field("size", use.area.size)
      .field("rowPitch", use.area.rowPitch)
      .field("slicePitch", use.area.slicePitch)
      .field("writes", use.writes)
      .field("argument", use.argument)
      .field("isByPointer", use.isByPointer);
}

static void describe(const Archive& archive, Party& party) {
  archive.field("name", party.name)
      .field("number", party.number)
      .field("queue", party.queue)
      .field("launch", party.launch)
      .field("build", party.build)
      .field("contents", party.contents);
}

static void describe(const Archive& archive, Hazard& hazard) {
  constexpr std::array<std::string_view, 3> kKinds{"unordered", "mapped", "unawaited"};
  archive.member("kind").enumerator(hazard.kind, kKinds);
  archive.field("parties", hazard.parties)
      .field("uses", hazard.uses)
      .field("standsForMore", hazard.standsForMore);
}

static void describe(const Archive& archive, Event& event) {
  constexpr std::array<std::string_view, 5> kKinds{"launched", "build-failed", "remark", "lost",
                                                   "hazard"};
  archive.member("kind").enumerator(event.kind, kKinds);
  archive.field("subject", event.subject)
      .field("before", event.contents.before)
      .field("after", event.contents.after)
      .field("omission", event.contents.omission)
      .field("text", event.text)
      .field("hazard", event.hazard);
}

std::string familyOf(Launch launch) {
  for (Argument& argument : launch.arguments) std::ranges::fill(argument.value, 0);
  return plan::encode(launch);
}

bool Request::wants(const std::string& kernel) const {
  return kernels.empty() || std::any_of(kernels.begin(), kernels.end(), [&](const auto& pattern) {
           return fnmatch(pattern.c_str(), kernel.c_str(), 0) == 0;
         });
}

template <class Record>
std::string encode(const Record& record) {
  return plan::encode(record);
}

template <class Record>
Record decode(const std::string& text) {
  return plan::decode<Record>(text);
}

template std::string encode(const Request&);
template std::string encode(const Build&);
template std::string encode(const Launch&);
template std::string encode(const Event&);
template Request decode(const std::string&);
template Build decode(const std::string&);
template Launch decode(const std::string&);
template Event decode(const std::string&);

}  // namespace clprove::capture
