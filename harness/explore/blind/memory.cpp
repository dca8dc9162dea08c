#include "explore/blind/memory.hpp"

namespace clprove::explore::blind {
namespace {

constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 24;
/// The least alignment that OpenCL gives a buffer.
constexpr std::uint32_t kBufferAlignment = 128;

}  // namespace

Memory::Memory(const plan::Plan& plan, const plan::Launch& launch, const ir::Function& function)
    : windows_(function.objects.size()), buffers_(plan.buffers.size()) {
  const term::Store& terms = *plan.terms;
  for (std::size_t index = 0; index < windows_.size(); ++index) {
    const ir::Object& object = function.objects[index];
    if (!object.parameter) {
      if (object.space == ir::Space::Constant)
        windows_[index] = {.bytes = object.initial.size(), .alignment = object.alignment};
      continue;
    }
    const auto* part = std::get_if<plan::BufferArgument>(&launch.arguments[*object.parameter]);
    if (part == nullptr) continue;
    const plan::Buffer& buffer = plan.buffers[part->buffer];
    require(buffer.count != term::kNone && terms.isConstant(buffer.count) && buffer.fixed.empty() &&
            terms.symbol(buffer.contents).role == term::Symbol::Role::Input &&
            terms.immediate(buffer.count) <= kMostBytes / buffer.element.size);
    const std::uint64_t size = terms.immediate(buffer.count) * buffer.element.size;
    require(part->offset <= size && part->bytes.value_or(0) <= size - part->offset);
    buffers_[part->buffer].bytes.resize(size);
    windows_[index] = {part->buffer, part->offset, part->bytes.value_or(size - part->offset),
                       kBufferAlignment, object.space == ir::Space::Global};
  }
}

void Memory::access(std::uint32_t item, const ir::Instruction& instruction, std::uint64_t object,
                    std::uint64_t offset, bool overflowed) {
  require(object < windows_.size());
  const Window& window = windows_[object];
  const bool writes = instruction.opcode == ir::Opcode::Store;
  const std::uint64_t size = instruction.type.bytes();
  require(offset <= window.bytes && size <= window.bytes - offset &&
          instruction.alignment <= window.alignment &&
          (window.start + offset) % instruction.alignment == 0 && (window.isWritable || !writes));
  if (!window.buffer) return;

  Buffer& buffer = buffers_[*window.buffer];
  buffer.isRead |= !writes;
  buffer.holdsOverflow |= overflowed;
  require(!buffer.isRead || !buffer.holdsOverflow);
  for (std::uint64_t at = 0; at < size; ++at) {
    Byte& byte = buffer.bytes[window.start + offset + at];
    if (byte.user == 0) byte.user = item + 1;
    if (byte.user != item + 1) byte.isShared = 1;
    if (writes) byte.isWritten = 1;
    require(byte.isShared == 0 || byte.isWritten == 0);
  }
}

}  // namespace clprove::explore::blind
