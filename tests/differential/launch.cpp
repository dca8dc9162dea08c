#include "launch.hpp"

#include <cstdlib>

namespace clprove::test {

std::vector<std::uint8_t> toBytes(term::Type type, const Cells& cells) {
  std::vector<std::uint8_t> bytes;
  for (const std::uint64_t cell : cells)
    for (unsigned i = 0; i < type.bytes(); ++i) bytes.push_back(cell >> (8 * i));
  return bytes;
}

Cells toCells(term::Type type, const std::vector<std::uint8_t>& bytes) {
  const unsigned size = type.bytes();
  Cells cells(bytes.size() / size);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    cells[i / size] |= std::uint64_t{bytes[i]} << (8 * (i % size));
  return cells;
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

}  // namespace clprove::test
