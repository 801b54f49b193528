// YAML to Settings. yaml-cpp only parses: it would accept repeated keys, ignore merges and follow the locale.
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sphagnum/internal/limits.hpp>
#include <sphagnum/options.hpp>
#include <sstream>
#include <utility>

#include "base/text_file.hpp"

namespace sphagnum {
namespace {

std::size_t weight_of(const Setting& setting) {
  const auto held_by = [](const Text& text) {
    return text.value.size() + text.where.file.size() + text.runs.size() * sizeof(Text::Run);
  };
  std::size_t weight = sizeof setting + held_by(setting.text);
  for (const Text& key : setting.keys) weight += sizeof key + held_by(key);
  for (const Setting& item : setting.items) weight += weight_of(item);
  return weight;
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; }
bool is_numeral(char letter) { return letter >= '0' && letter <= '9'; }

class SettingBuilder : public YAML::EventHandler {
 public:
  explicit SettingBuilder(Source source) : name_(source.name), text_(source.text) {
    for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string_view::npos;)
      line_starts_.push_back(++at);
  }

  Setting read() {
    refuse_control_characters();
    refuse_open_brackets();
    std::istringstream stream{std::string(text_)};
    try {
      for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) ++documents_;
    } catch (const YAML::Exception& error) {
      refuse_syntax(offset_of(error.mark), error.msg);
    }
    if (root_.form == Setting::Form::empty) root_.text.where = locate(0);
    return std::move(root_);
  }

 private:
  struct Open {
    Setting setting;
    YAML::anchor_t anchor;
    bool is_flow;
  };

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray ',' yaml-cpp finds empty documents without end.
    if (std::exchange(document_start_, mark.pos) == mark.pos) refuse_syntax(offset_of(mark), "a stray sign");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // yaml-cpp marks whatever comes next, so the key is the better place.
    const Location where = awaits_value() ? open_.back().setting.keys.back().where : locate(offset_of(mark));
    add({.text = {.where = where}}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Location where = locate(offset_of(mark));
    if (!anchors_.contains(anchor))
      throw InputError(where, "this alias stands inside what it names; remove it");
    count_copy(anchors_[anchor], where);
    add(anchors_[anchor], YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::size_t at = offset_of(mark);
    refuse_tag(at);
    refuse_open_quote(at);
    const bool is_plain = tag == "?";
    if (is_plain && in_flow() && std::ranges::count(value, '(') > std::ranges::count(value, ')'))
      refuse_split_formula(at);
    if (is_plain && awaits_key()) refuse_false_key(value, at);
    // Alone under a key, `dp:0.01` is a text where a map was meant.
    if (is_plain && !in_flow() && starts_line(at)) refuse_tight_colon(at);
    add({.form = Setting::Form::text, .text = align(value, at)}, anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    begin(Setting::Form::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    begin(Setting::Form::map, mark, anchor, style);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override { end(); }

  bool in_flow() const { return !open_.empty() && open_.back().is_flow; }
  bool awaits_value() const {
    return !open_.empty() && open_.back().setting.keys.size() > open_.back().setting.items.size();
  }
  bool awaits_key() const {
    return !open_.empty() && open_.back().setting.form == Setting::Form::map && !awaits_value();
  }

  void begin(Setting::Form form, const YAML::Mark& mark, YAML::anchor_t anchor,
             YAML::EmitterStyle::value style) {
    refuse_tag(offset_of(mark));
    const Location where = locate(offset_of(mark));
    if (open_.size() == limits::yaml_depth) refuse_depth(where);
    open_.push_back({{.form = form, .text = {.where = where}}, anchor, style == YAML::EmitterStyle::Flow});
  }

  void end() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    merge(closed.setting);
    add(std::move(closed.setting), closed.anchor);
  }

  /// Resolves `<<: *common`. The map's own keys win, and then the earlier of several merged maps.
  static void merge(Setting& map) {
    const auto key = std::ranges::find(map.keys, "<<", &Text::value);
    if (key == map.keys.end()) return;
    const auto item = map.items.begin() + (key - map.keys.begin());
    std::vector<Setting> others;
    if (item->form == Setting::Form::list) {
      others = std::move(item->items);
    } else {
      others.push_back(std::move(*item));
    }
    map.items.erase(item);
    map.keys.erase(key);
    for (const Setting& other : others) {
      for (std::size_t k = 0; k < other.expect(Setting::Form::map, "<<").keys.size(); ++k) {
        if (map.find(other.keys[k].value) != nullptr) continue;
        add_key(map, other.keys[k]);
        map.items.push_back(other.items[k]);
      }
    }
  }

  static void add_key(Setting& map, Text key) {
    if (const auto first = std::ranges::find(map.keys, key.value, &Text::value); first != map.keys.end()) {
      throw InputError(key.where,
                       fmt::format("the key '{}' is repeated; it is also given on line {}, so remove one",
                                   first->value, first->where.line));
    }
    if (map.keys.size() == limits::keys_in_map)
      throw InputError(key.where,
                       fmt::format("a map may have {} keys, and this one has more", limits::keys_in_map));
    map.keys.push_back(std::move(key));
  }

  /// Aliases can multiply a small file beyond any memory.
  void count_copy(const Setting& setting, const Location& where) {
    aliased_bytes_ += weight_of(setting);
    if (aliased_bytes_ <= limits::aliased_bytes) return;
    throw InputError(where, fmt::format("aliases expand this file to more than {} bytes; nest fewer of them",
                                        limits::aliased_bytes));
  }

  void add(Setting setting, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count_copy(setting, setting.where());
      anchors_[anchor] = setting;
    }
    if (open_.empty()) {
      if (setting.form == Setting::Form::empty) return;
      if (documents_ > 0)
        throw InputError(
            setting.where(),
            "a second document starts here; remove the '---' above it, or indent it like the first key");
      root_ = std::move(setting);
    } else if (awaits_key()) {
      if (setting.form != Setting::Form::text)
        throw InputError(setting.where(),
                         "expected a key here, as in 'name: value'; 'null' is one only in quotes");
      add_key(open_.back().setting, std::move(setting.text));
    } else {
      open_.back().setting.items.push_back(std::move(setting));
    }
  }

  std::size_t offset_of(const YAML::Mark& mark) const {
    const auto line = static_cast<std::size_t>(std::max(mark.line, 0));
    if (line >= line_starts_.size()) return text_.size();
    return std::min(line_starts_[line] + static_cast<std::size_t>(std::max(mark.column, 0)), text_.size());
  }
  std::size_t line_at(std::size_t offset) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()) -
           1;
  }
  Location locate(std::size_t offset) const {
    const std::size_t line = line_at(offset);
    const auto starts_character = [](char byte) {
      return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
    };
    // Counting on from the last place keeps a file that is all one line from taking quadratic time.
    if (counted_to_ < line_starts_[line] || counted_to_ > offset) {
      counted_to_ = line_starts_[line];
      counted_ = 0;
    }
    counted_ += std::ranges::count_if(text_.substr(counted_to_, offset - counted_to_), starts_character);
    counted_to_ = offset;
    return {name_, name_.empty() ? 0 : static_cast<int>(line) + 1, static_cast<int>(counted_) + 1};
  }
  std::string_view rest_of_line(std::size_t offset) const {
    if (offset >= text_.size()) return {};
    const std::size_t next = line_at(offset) + 1;
    return text_.substr(offset, next < line_starts_.size() ? line_starts_[next] - 1 - offset : text_.size());
  }
  /// Past the anchor that may stand at `at`.
  std::size_t after_anchor(std::size_t at) const {
    if (!rest_of_line(at).starts_with('&')) return at;
    return std::min(text_.find_first_not_of(" \n", text_.find_first_of(" \n", at)), text_.size());
  }
  bool starts_line(std::size_t at) const {
    return text_.find_first_not_of("- ", line_starts_[line_at(at)]) == at;
  }

  /// Finds a scalar's characters in the file, whatever quoting and folding did to the blanks between them.
  Text align(const std::string& value, std::size_t at) const {
    Text text{.value = value, .where = locate(at)};
    at = after_anchor(at);
    if (at < text_.size() && (text_[at] == '|' || text_[at] == '>')) at += rest_of_line(at).size();
    std::size_t shift = std::string_view::npos;
    for (std::size_t k = 0; k < value.size(); ++k) {
      if (is_blank(value[k])) continue;
      at = text_.find(value[k], at);
      if (at == std::string_view::npos) break;
      if (std::exchange(shift, at - k) != at - k || (k > 0 && !text_.substr(0, at).ends_with(value[k - 1]))) {
        const Location where = locate(at);
        text.runs.push_back({k, where.line, where.column});
      }
      ++at;
    }
    return text;
  }

  /// Shows the line with `length` bytes from `at` mended.
  [[noreturn]] void refuse_showing(std::size_t at, const std::string& what, std::size_t length,
                                   const std::string& mended) const {
    const std::size_t start = line_starts_[line_at(at)];
    std::string line(rest_of_line(start));
    line.replace(std::min(at - start, line.size()), length, mended);
    throw InputError(locate(at), fmt::format("{}; write the line as\n{}", what, line));
  }

  /// Quotes the formula at `at`, which ends at the first comma or closing bracket outside its own brackets.
  [[noreturn]] void refuse_unquoted(std::size_t at, const std::string& what) const {
    std::string_view formula = rest_of_line(at);
    formula = formula.substr(0, formula.find(" #"));
    int depth = 0;
    for (std::size_t k = 0; in_flow() && k < formula.size(); ++k) {
      depth += static_cast<int>(formula[k] == '(') - static_cast<int>(formula[k] == ')');
      if (formula[k] == ']' || formula[k] == '}' || (formula[k] == ',' && depth == 0))
        formula = formula.substr(0, k);
    }
    if (depth > 0) throw InputError(locate(at), "a bracket in this formula is never closed; add ')'");
    formula = formula.substr(0, formula.find_last_not_of(' ') + 1);
    refuse_showing(at, what, formula.size(), fmt::format("\"{}\"", formula));
  }
  [[noreturn]] void refuse_split_formula(std::size_t at) const {
    refuse_unquoted(at, "YAML splits this formula at its comma, unless it is in quotes");
  }
  void refuse_tag(std::size_t at) const {
    at = after_anchor(at);
    if (rest_of_line(at).starts_with('!'))
      refuse_unquoted(at, "YAML takes a leading '!' for a tag, unless it is in quotes");
  }
  /// yaml-cpp takes the rest of the file for the text, and says nothing.
  void refuse_open_quote(std::size_t at) const {
    at = after_anchor(at);
    if (at == text_.size() || (text_[at] != '"' && text_[at] != '\'')) return;
    const std::string_view escape = text_[at] == '"' ? "\\" : "''";
    for (std::size_t k = at + 1; k < text_.size(); ++k) {
      if (text_.substr(k).starts_with(escape)) {
        ++k;
      } else if (text_[k] == text_[at]) {
        return;
      }
    }
    throw InputError(locate(at),
                     fmt::format("this quote is never closed; add {} at the end of its text", text_[at]));
  }

  /// `{dp:0.01}` and `{dp: 0,01}` each end in a key that is none.
  void refuse_false_key(const std::string& key, std::size_t at) const {
    if (const std::size_t colon = key.find(':'); colon != std::string::npos) {
      refuse_showing(at, "YAML needs a space after ':'", key.size(),
                     key.substr(0, colon + 1) + " " + key.substr(colon + 1));
    }
    if (at >= 2 && at < text_.size() && is_numeral(text_[at - 2]) && text_[at - 1] == ',' &&
        is_numeral(text_[at]))
      refuse_showing(at - 1, "YAML splits this number at its decimal comma", 1, ".");
  }
  /// If the text at `at` begins like `dp:0.01`.
  void refuse_tight_colon(std::size_t at) const {
    const std::string_view rest = rest_of_line(at);
    const std::size_t colon = rest.find(':');
    if (colon == std::string_view::npos || !is_identifier(rest.substr(0, colon)) || colon + 1 == rest.size())
      return;
    // A Windows path is no key.
    if (std::string_view(" \t\\/").find(rest[colon + 1]) != std::string_view::npos) return;
    refuse_showing(at, "YAML needs a space after ':'", colon + 1,
                   std::string(rest.substr(0, colon + 1)) + " ");
  }

  /// yaml-cpp says where it gave up, which may be a line after the mistake.
  [[noreturn]] void refuse_syntax(std::size_t at, const std::string& complaint) const {
    const std::size_t start = line_starts_[line_at(at)];
    const std::size_t earlier = text_.substr(0, start).find_last_not_of(" \n");
    const std::size_t above = earlier == std::string_view::npos ? start : line_starts_[line_at(earlier)];
    for (const std::size_t line : {above, start}) refuse_tight_colon(text_.find_first_not_of("- ", line));
    const char* remedy =
        "check the indentation and that brackets are closed; a formula with ',' or ': ' or a leading "
        "'!' needs quotes, as in \"min(t, 1)\", and statements stand under a key that ends in '|'";
    if (open_.empty() && above < start && rest_of_line(above).find(':') == std::string_view::npos)
      remedy = "if the text above is a title, start each of its lines with '#'";
    if (rest_of_line(start).find('\t') != std::string_view::npos) remedy = "indent with spaces, not tabs";
    throw InputError(locate(at), fmt::format("this is not valid YAML ({}); {}", complaint, remedy));
  }

  /// At one of them yaml-cpp would stop reading.
  void refuse_control_characters() const {
    const auto* const found = std::ranges::find_if(
        text_, [](char letter) { return static_cast<unsigned char>(letter) < ' ' && !is_blank(letter); });
    if (found == text_.end()) return;
    throw InputError(
        locate(static_cast<std::size_t>(found - text_.begin())),
        fmt::format("an invisible control character (code {}) stands here; delete it", int{*found}));
  }

  [[noreturn]] static void refuse_depth(const Location& where) {
    throw InputError(where, fmt::format("more than {} levels are nested; check that brackets are closed",
                                        limits::yaml_depth));
  }
  /// yaml-cpp scans to the closing bracket before it reports the first opening one. This count is rough,
  /// since it includes comments, and so it is generous.
  void refuse_open_brackets() const {
    std::size_t depth = 0;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '[' || text_[at] == '{') ++depth;
      if ((text_[at] == ']' || text_[at] == '}') && depth > 0) --depth;
      if (depth > 100 * limits::yaml_depth) refuse_depth(locate(at));
    }
  }

  std::string name_;
  std::string_view text_;
  std::vector<std::size_t> line_starts_{0};
  /// The characters on its line before an offset.
  mutable std::size_t counted_to_ = 0;
  mutable std::ptrdiff_t counted_ = 0;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Setting> anchors_;
  std::size_t aliased_bytes_ = 0;
  int documents_ = 0;
  int document_start_ = -1;
  Setting root_;
};

}  // namespace

Setting read_yaml(Source source) { return SettingBuilder({source.name, plain_text(source)}).read(); }

}  // namespace sphagnum
