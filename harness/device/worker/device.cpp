#include "device/worker/device.hpp"

#include <algorithm>

#include "term/evaluate.hpp"

namespace clprove::device {
namespace {

/// Differs from byte to byte, so that a stray copy of one guard byte to another shows too.
std::uint8_t guardByte(std::size_t offset) { return 0x80 | (offset * 37 % 127); }

Bytes guarded(const Bytes& contents, std::size_t guard) {
  Bytes whole(contents.size() + 2 * guard);
  for (std::size_t i = 0; i < guard; ++i)
    whole[i] = whole[guard + contents.size() + i] = guardByte(i);
  std::copy(contents.begin(), contents.end(), whole.data() + guard);
  return whole;
}

/// The offset from the contents of the changed guard byte that is nearest to them.
std::optional<std::int64_t> strayWrite(const Bytes& whole, std::size_t guard) {
  const std::size_t size = whole.size() - 2 * guard;
  for (std::size_t i = 0; i < guard; ++i) {
    if (whole[guard - 1 - i] != guardByte(guard - 1 - i)) return -1 - static_cast<std::int64_t>(i);
    if (whole[guard + size + i] != guardByte(i)) return size + i;
  }
  return std::nullopt;
}

}  // namespace

Observation Device::run(const RunFile& file, const Trial& trial) {
  std::vector<Bytes> buffers;
  buffers.reserve(trial.buffers.size());
  for (const Bytes& contents : trial.buffers) buffers.push_back(guarded(contents, kGuardBytes));
  allocate(std::move(buffers));

  Observation observed;
  term::Evaluator evaluate(*file.terms, [&](term::SymbolId symbol, std::uint64_t index) {
    return readCell(file, trial, observed, symbol, index).value_or(0);
  });
  const auto bytesOf = [&](const RunFile::Value& value) {
    Bytes bytes(value.bytes);
    for (const RunFile::Field& field : value.fields)
      store(bytes, field.offset, file.terms->type(field.value), evaluate(field.value));
    return bytes;
  };
  for (std::uint32_t index = 0; index < file.launches.size(); ++index) {
    start(file, file.launches[index], bytesOf);
    for (std::uint32_t buffer = 0; buffer < trial.buffers.size(); ++buffer) {
      if (!isObserved(file, trial, index, buffer)) continue;
      Bytes whole(trial.buffers[buffer].size() + 2 * kGuardBytes);
      read(buffer, whole);
      observed.contents[{index, buffer}] = {whole.begin() + kGuardBytes, whole.end() - kGuardBytes};
      if (const auto stray = strayWrite(whole, kGuardBytes);
          stray && index + 1 == file.launches.size())
        observed.strayWrites.emplace_back(buffer, *stray);
    }
  }
  finish();
  return observed;
}

}  // namespace clprove::device
