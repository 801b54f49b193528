#include <fmt/core.h>

#include "support/numbers.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

TEST_CASE("What YAML would misread is refused, with the line as it should be") {
  const std::vector<std::pair<std::string, std::string>> traps{
      {"a: [§min(t, 1), 0]", "\na: [\"min(t, 1)\", 0]"},
      {"a: {T: §max(a, b)}", "\na: {T: \"max(a, b)\"}"},
      {"a: [1, §2 * max(a, min(b, c)) + 1] # note", "\na: [1, \"2 * max(a, min(b, c)) + 1\"] # note"},
      {"a: {§dp:0.01}", "\na: {dp: 0.01}"},
      {"a: 1\nflag: §!wet", "\nflag: \"!wet\""},
      {"a: [§!wet && dry, 1]", "\na: [\"!wet && dry\", 1]"},
      {"a: [§(1 + 2, 3]", "never closed"},
      {"a: x > 0 ? 1 §: 2", "quotes"},
      {"a: 1\n---\n§b: 2", "second document"},
      {"a: &a [§*a]", "inside what it names"},
      {"a: 1\nb: 2\n§a: 3", "also given on line 1"},
      {"a: {é: 1, §é: 2}", "'é' is repeated"},
      {"a:\n\tb§: 1", "not tabs"}};
  for (auto [text, cause] : traps) {
    CAPTURE(text);
    const std::string place = take_mark(text, "file");
    const Source source{"file", text};
    check_input_error([&] { read_yaml(source); }, place, cause);
  }
}

TEST_CASE("YAML that would exhaust the memory or the stack is refused") {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int k = 1; k < 40; ++k) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", k, k - 1);
  CHECK_THROWS_WITH(read_yaml({"file", bomb}), says("aliases expand"));
  CHECK_THROWS_AS(read_yaml({"file", std::string(100'000, '[')}), InputError);
}

TEST_CASE("Merges, leading zeros and the marks of other editors mean what their author meant") {
  const Setting root = read_yaml({"file",
                                  "\xEF\xBB\xBF---\r\n"
                                  "common: &common {a: 010, b: 2}\r\n"
                                  "own:\r\n"
                                  "\u00A0 b:\u00A0 3\r\n"
                                  "  <<: *common\r\n"
                                  "...\r\n"});
  const Options options(*root.find("own"), {{.name = "a"}, {.name = "b"}}, {}, "own");
  CHECK(options.real("a") == 10);
  CHECK(options.real("b") == 3);
}

TEST_CASE("An error in a formula has its line and column in every style of YAML text") {
  for (std::string text :
       {"a: 1 + §oops", "a: \"1 + §oops\"", "a:   '1  +  §oops'", "a: [1, 2 * (3 + §oops)]",
        "é: 1\nb: {é: 2, a: \"max(1, §oops)\"}", "a: |\n  1 +\n\n     2 * §oops\n",
        "a: >- # oops\n  1 +\n  §oops\n", "a: 1 +\n   2 + §oops", "a: \"1 +\\t2 +\n   §oops\"",
        "a: &name 1 + §oops", "a: |\r\n  1 + # é\r\n  §oops\r\n", "\xEF\xBB\xBF\na: §oops"}) {
    CAPTURE(text);
    const std::string place = take_mark(text, "file");
    Setting last = read_yaml({"file", text});
    while (!last.items.empty()) last = Setting(last.items.back());
    check_input_error([&] { Formula(last.text, {}); }, place, "unknown name 'oops'");
  }
}
