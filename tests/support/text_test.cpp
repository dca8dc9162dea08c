#include "support/text.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"

using namespace clprove;
using Words = std::vector<std::string>;

TEST_CASE("words are split as by a shell") {
  CHECK(splitWords(" a\tb \r\n") == Words{"a", "b"});
  CHECK(splitWords(R"(--assume 'n > 0'"" "a \"b\" \n" c\ d '' $x*)") ==
        Words{"--assume", "n > 0", R"(a "b" \n)", "c d", "", "$x*"});
  CHECK_THROWS_WITH_AS(splitWords("a 'b"), "a quote (') is not closed", Error);
}

TEST_CASE("a quoted word splits back to itself") {
  CHECK(quoteWord("n=0..3") == "n=0..3");
  for (const char* word : {"", "it's", "a b", "\\", "\"$x\"", "\xFF\n"}) {
    CHECK(splitWords(quoteWord(word)) == Words{word});
  }
}

TEST_CASE("a wrong name gets the real ones, and the nearest if it is near") {
  CHECK(suggestNames("Input", {"out", "input"}, "buffers") ==
        "did you mean 'input'? The buffers are: out, input");
  CHECK(suggestNames("zzz", {"out", "input"}, "buffers") == "the buffers are: out, input");
  CHECK(suggestNames("a", {}, "buffers") == "there are no buffers");
}
