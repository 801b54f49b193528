// YAML to Settings. yaml-cpp only parses: it would accept repeated keys, ignore merges and follow the locale.
#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <fstream>
#include <sphagnum/options.hpp>
#include <sstream>
#include <utility>

namespace sphagnum {
namespace {

constexpr std::size_t deepest_nesting = 64;
/// Aliases can multiply a small file beyond any memory.
constexpr std::size_t most_aliased_bytes = std::size_t{64} << 20U;

std::size_t weight_of(const Setting& setting) {
  std::size_t weight = sizeof setting + setting.text.value.size();
  for (const Text& key : setting.keys) weight += sizeof key + key.value.size();
  for (const Setting& item : setting.items) weight += weight_of(item);
  return weight;
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; }

class SettingBuilder : public YAML::EventHandler {
 public:
  explicit SettingBuilder(Source source) : name_(source.name), text_(source.text) {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
    for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string_view::npos;)
      line_starts_.push_back(++at);
  }

  Setting read() {
    std::istringstream stream{std::string(text_)};
    try {
      for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) ++documents_;
    } catch (const YAML::Exception& error) {
      const std::string_view line = rest_of_line(line_starts_[line_at(offset_of(error.mark))]);
      const char* remedy =
          "check the indentation and that brackets are closed; a formula with ',' or ': ' or a leading "
          "'!' needs quotes, as in \"min(t, 1)\", and statements stand under a key that ends in '|'";
      if (line.find('\t') != std::string_view::npos) remedy = "indent with spaces, not tabs";
      throw InputError(locate(offset_of(error.mark)),
                       fmt::format("this is not valid YAML ({}); {}", error.msg, remedy));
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

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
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
    aliased_bytes_ += weight_of(anchors_[anchor]);
    if (aliased_bytes_ > most_aliased_bytes) {
      throw InputError(where, "aliases expand this file to more than 64 MB; nest fewer of them");
    }
    add(anchors_[anchor], YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::size_t at = offset_of(mark);
    refuse_tag(at);
    const bool is_plain = tag == "?";
    if (is_plain && in_flow() && std::ranges::count(value, '(') > std::ranges::count(value, ')'))
      refuse_split_formula(at);
    if (const std::size_t colon = value.find(':'); is_plain && awaits_key() && colon != std::string::npos) {
      refuse_showing(at, "YAML needs a space after ':'", value.size(),
                     value.substr(0, colon + 1) + " " + value.substr(colon + 1));
    }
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
    if (open_.size() == deepest_nesting)
      throw InputError(where, fmt::format("more than {} levels are nested", deepest_nesting));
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
    const std::vector<Setting> others = item->form == Setting::Form::list ? item->items : std::vector{*item};
    map.items.erase(item);
    map.keys.erase(key);
    for (const Setting& other : others) {
      for (std::size_t k = 0; k < other.expect(Setting::Form::map, "<<").keys.size(); ++k) {
        if (map.find(other.keys[k].value) != nullptr) continue;
        map.keys.push_back(other.keys[k]);
        map.items.push_back(other.items[k]);
      }
    }
  }

  void add(Setting setting, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = setting;
    if (open_.empty()) {
      if (setting.form == Setting::Form::empty) return;
      if (documents_ > 0)
        throw InputError(setting.where(), "a second document starts here; remove the '---' above it");
      root_ = std::move(setting);
    } else if (awaits_key()) {
      if (setting.form != Setting::Form::text)
        throw InputError(setting.where(), "expected a key here, as in 'name: value'");
      std::vector<Text>& keys = open_.back().setting.keys;
      if (const auto first = std::ranges::find(keys, setting.text.value, &Text::value); first != keys.end()) {
        throw InputError(setting.where(),
                         fmt::format("the key '{}' is repeated; it is also given on line {}, so remove one",
                                     first->value, first->where.line));
      }
      keys.push_back(std::move(setting.text));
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
    const auto column = std::ranges::count_if(text_.substr(line_starts_[line], offset - line_starts_[line]),
                                              starts_character);
    return {name_, name_.empty() ? 0 : static_cast<int>(line) + 1, static_cast<int>(column) + 1};
  }
  std::string_view rest_of_line(std::size_t offset) const {
    return text_.substr(offset, text_.find_first_of("\r\n", offset) - offset);
  }

  /// Finds a scalar's characters in the file, whatever quoting and folding did to the blanks between them.
  Text align(const std::string& value, std::size_t at) const {
    Text text{.value = value, .where = locate(at)};
    if (rest_of_line(at).starts_with('&'))
      at = text_.find_first_not_of(" \n", text_.find_first_of(" \n", at));
    if (at < text_.size() && (text_[at] == '|' || text_[at] == '>')) at += rest_of_line(at).size();
    std::size_t shift = std::string_view::npos;
    for (std::size_t k = 0; k < value.size(); ++k) {
      if (is_blank(value[k])) continue;
      at = text_.find(value[k], at);
      if (at == std::string_view::npos) break;
      if (std::exchange(shift, at - k) != at - k || (k > 0 && text_[at - 1] != value[k - 1])) {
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
    if (rest_of_line(at).starts_with('!'))
      refuse_unquoted(at, "YAML takes a leading '!' for a tag, unless it is in quotes");
  }

  std::string name_;
  std::string_view text_;
  std::vector<std::size_t> line_starts_{0};
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Setting> anchors_;
  std::size_t aliased_bytes_ = 0;
  int documents_ = 0;
  Setting root_;
};

}  // namespace

Setting read_yaml(Source source) {
  // Text pasted from a web page or a paper has no-break spaces, which nobody can see and YAML takes for
  // letters.
  std::string text(source.text);
  for (std::size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;) text.replace(at, 2, " ");
  return SettingBuilder({source.name, text}).read();
}

std::string read_file(const std::filesystem::path& path, const Location& named_at) {
  std::error_code error;
  std::ifstream file(path, std::ios::binary);
  if (!file) error.assign(errno, std::generic_category());
  if (file && std::filesystem::is_directory(path)) error = std::make_error_code(std::errc::is_a_directory);
  if (error) throw InputError(named_at, fmt::format("cannot read '{}': {}", path.string(), error.message()));
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

}  // namespace sphagnum
