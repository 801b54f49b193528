#include "support/numbers.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

TEST_CASE("What YAML would misread is refused, with the line as it should be") {
  const std::vector<std::pair<std::string, std::string>> traps{
      {"a: [§min(t, 1), 0]", "\na: [\"min(t, 1)\", 0]"},
      {"a: {T: §max(a, b)}", "\na: {T: \"max(a, b)\"}"},
      {"a: [1, §2 * max(a, min(b, c)) + 1] # note", "\na: [1, \"2 * max(a, min(b, c)) + 1\"] # note"},
      {"a: {§dp:0.01}", "\na: {dp: 0.01}"},
      {"a:\n  §dp:0.01", "\n  dp: 0.01"},
      {"a:\n  §dp:0.01\n  b: 2", "\n  dp: 0.01"},
      {"a: 1\n§dp:0.01\nb: 2", "\ndp: 0.01"},
      {"a: {dp: 0§,01, b: 2}", "\na: {dp: 0.01, b: 2}"},
      {"a: &name §!wet", "\na: &name \"!wet\""},
      {"doc: §\"never closed\npair: i.a += 1\n", "quote is never closed"},
      {"doc: §'it''s open\npair: i.a += 1\n", "quote is never closed"},
      {"A title\n\na§: 1", "start each of its lines with '#'"},
      {"a: 1\n§\x04\nb: 2", "control character"},
      {"§, a", "stray"},
      {"a: &a {b: 1, <<: §*a}", "inside what it names"},
      {"a: {<<: §3}", "must be a map"},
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

TEST_CASE("Of merged maps the own keys win, and then the earlier map") {
  const Setting root =
      read_yaml({"file", "- &a {x: 1, y: 1}\n- &b {<<: *a, y: 2, z: 2}\n- {<<: [*b, *a], z: 3}"});
  const Options options(root.items[2], {{.name = "x"}, {.name = "y"}, {.name = "z"}}, {}, "own");
  CHECK(Numbers{options.real("x"), options.real("y"), options.real("z")} == Numbers{1, 2, 3});
}

TEST_CASE("Every kind of line end gives the same values and places") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  const Setting root =
      read_yaml({"file", "# Title" + end + end + "a: |" + end + "  1 +" + end + "  2" + end + "b: 3"});
  CHECK(root.find("a")->text.value == "1 +\n2\n");
  CHECK(root.find("b")->where().text() == "file:6:4");
}

TEST_CASE("A text's first letter may also be the quote that opens the file") {
  CHECK(read_yaml({"file", "' '''"}).text.value == " '");
}

TEST_CASE("A file in UTF-16 is named as such") {
  CHECK_THROWS_WITH(read_yaml({"file",
                               {"\xFF\xFE"
                                "a\0:\0",
                                6}}),
                    says("file:1:1: this is not UTF-8"));
}

TEST_CASE("Choices and switches may have any letter case, and a key that differs by it is told so") {
  const std::vector<Parameter> keys{{.name = "lock", .type = ParameterType::names, .choices = {"x", "roll"}},
                                    {.name = "wet", .type = ParameterType::boolean}};
  const Options options(yaml("{lock: [X, Roll], wet: Yes}"), keys, {}, "own");
  CHECK(options.names("lock")[0].value == "x");
  CHECK(options.names("lock")[1].value == "roll");
  CHECK(options.boolean("wet"));
  CHECK_THROWS_WITH(Options(yaml("{Lock: x}"), keys, {}, "own"),
                    says("did you mean 'lock'? Letter case matters"));
}

TEST_CASE("Numbers as other languages and word processors write them are refused with their cause") {
  const std::vector<std::pair<std::string, std::string>> faults{{"§[0, -9,81]", "write -9.81"},
                                                                {"[0§; -9.81]", "part a list's items by ','"},
                                                                {"[0, §−9.81]", "plain '-'"},
                                                                {"[0, §“1”]", "curly quote"},
                                                                {"[0, 30§°]", "radians"}};
  for (const auto& [value, cause] : faults)
    check_refusal("dimensions: 2\ngroups: {dust: {kind: points}}\ngravity: " + value, {}, cause);
}

TEST_CASE("Statements that YAML folds into one line are refused, and a comment hides none of them") {
  for (const char* statements : {"\n  i.a += 1\n  §i.a += 2", " >\n  i.a += 1 # first\n  §i.a += 2",
                                 " \"i.a += 1 # first\n  §i.a += 2\""}) {
    check_refusal("dimensions: 2\ngroups: {dust: {kind: points}}",
                  {std::string("name: own\nfields: {a: {}}\npair:") + statements}, "as in 'pair: |'");
  }
}
