#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Names, paths and sources are arbitrary bytes. These functions make them safe to show.
namespace clprove::report {

/// One line of valid UTF-8 that can steer neither a terminal nor the direction of writing, and that
/// XML allows. Other bytes and characters are spelt out, as \x1b or \u202e; a tab becomes spaces.
std::string printable(std::string_view text);

/// Like `printable`, but keeps line breaks and puts `indent` after each.
std::string printableLines(std::string_view text, std::string_view indent = {});

/// For element content and quoted attributes of XML and HTML. The text must be printable.
std::string escapeMarkup(std::string_view text);

std::size_t countCharacters(std::string_view text);
/// The terminal columns that printable text takes.
std::size_t displayWidth(std::string_view text);

/// "1 state", "12,345 states".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace clprove::report
