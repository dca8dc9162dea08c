#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clprove {

std::string_view trim(std::string_view text);

/// Keeps empty pieces, so there is always one more piece than separators.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& words, std::string_view separator);

/// Splits at blanks as a shell would, honouring '…', "…" and backslashes, and expanding nothing.
/// Throws an Error for a quote that is not closed.
std::vector<std::string> splitWords(std::string_view text);

/// `word` as it must be typed in a shell.
std::string quoteWord(std::string_view word);

/// The end of a message about a name that does not exist: "did you mean 'in'? The `plural` are:
/// in, out", without the question if no name is close.
std::string suggestNames(std::string_view wrong, const std::vector<std::string>& names,
                         std::string_view plural);

}  // namespace clprove
