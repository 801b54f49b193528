#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sphagnum/internal/limits.hpp>
#include <sphagnum/internal/plain_text.hpp>
#include <sphagnum/support/table_file.hpp>
#include <sphagnum/support/vectors.hpp>
#include <sstream>

#include "layout.hpp"

namespace sphagnum::mooring {
namespace {

using Words = std::vector<Text>;

/// What stands between two lines of dashes.
struct FileSection {
  Text title;
  /// The names of its columns, if it has a header.
  Words header;
  std::vector<Words> rows;

  bool is(std::initializer_list<const char*> titles) const {
    return std::ranges::any_of(titles,
                               [&](const char* part) { return title.value.find(part) != std::string::npos; });
  }
};

bool is_any_of(const Text& word, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, lower_case(word.value)) > 0;
}

std::optional<double> number_in(const Text& word) {
  // Fortran writes exponents with a D.
  std::string text = lower_case(word.value.substr(word.value.starts_with('+') ? 1 : 0));
  std::ranges::replace(text, 'd', 'e');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value)
             ? std::optional(value)
             : std::nullopt;
}

std::vector<FileSection> sections_of(const std::string& file, const std::string& text) {
  std::vector<FileSection> sections(1);
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (const std::size_t dashes = line.find("---");
        dashes != std::string::npos && dashes == line.find_first_not_of(" \t")) {
      const std::size_t first = std::min(line.find_first_not_of("- \t\r"), line.size());
      sections.push_back(
          {{lower_case(line.substr(first, line.find_last_not_of("- \t\r") + 1 - first)), {file, number, 1}}});
      continue;
    }
    Words words;
    constexpr const char* blanks = " \t\r";
    for (std::size_t at = 0; (at = line.find_first_not_of(blanks, at)) != std::string::npos &&
                             line[at] != '#' && line[at] != '!';) {
      words.push_back(
          {line.substr(at, line.find_first_of(blanks, at) - at), {file, number, static_cast<int>(at) + 1}});
      at += words.back().value.size();
    }
    // OpenFAST's files begin a table with the number of its rows.
    if (words.empty() ||
        (words.size() > 1 && is_any_of(words[1], {"ntypes", "nconnects", "npoints", "nlines"})))
      continue;
    FileSection& section = sections.back();
    const bool has_number =
        std::ranges::any_of(words, [](const Text& word) { return number_in(word).has_value(); });
    if (!has_number && section.header.empty()) {
      section.header = std::move(words);
    } else if (has_number || section.is({"option"})) {
      section.rows.push_back(std::move(words));
    }
  }
  return sections;
}

class MoorDynReader {
 public:
  MoorDynReader(const Context& context, const Vector& shift)
      : context_(context), shift_(shift), level_(dot(shift, context.world.up())) {
    layout_.water_level = level_;
    // MoorDyn's default.
    layout_.water_density = 1025;
  }

  Layout read(const std::vector<FileSection>& sections, const Location& file) {
    const auto each_row = [&](std::initializer_list<const char*> titles, const auto& read_row) {
      for (const FileSection& section : sections) {
        if (!section.is(titles) || section.is({"input file"})) continue;
        for (const Words& row : section.rows) read_row(section, row);
      }
    };
    each_row({"rod types", "rod dictionary", "rod list", "rod properties", "rods", "bodies", "body list",
              "body properties", "failure", "control", "external loads"},
             [](const FileSection& section, const Words& row) {
               if (section.is({"rod types", "rod dictionary"})) return;
               throw InputError(
                   row[0].where,
                   fmt::format("the section '{}' is not supported, but only line types, points and lines; "
                               "take it out, and make the points on the vessel 'Coupled'",
                               section.title.value));
             });
    each_row({"option"}, [&](const FileSection&, const Words& row) { read_option(row); });
    each_row({"line types", "line dictionary"},
             [&](const FileSection&, const Words& row) { read_type(row); });
    each_row({"points", "point list", "point properties", "connection properties", "node properties"},
             [&](const FileSection&, const Words& row) { read_point(row); });
    each_row({"lines", "line list", "line properties"},
             [&](const FileSection& section, const Words& row) { read_line(section, row); });
    if (layout_.lines.empty())
      throw InputError(file,
                       "this file has no lines; MoorDyn lists them below a heading such as '--- LINES ---'");
    return layout_;
  }

 private:
  static void expect_columns(const Words& row, std::size_t least, const char* columns) {
    if (row.size() < least)
      throw InputError(row[0].where,
                       fmt::format("this row has {} values, but needs {}: {}", row.size(), least, columns));
  }
  static double number(const Text& word) {
    if (const std::optional<double> value = number_in(word)) return *value;
    throw InputError(word.where, noting_encoding(fmt::format("'{}' is no number", word.value)));
  }
  static double amount(const Text& word, const char* meaning, bool may_be_zero = true) {
    const double value = number(word);
    if (value > 0 || (value == 0 && may_be_zero)) return value;
    throw InputError(word.where,
                     fmt::format("{} must be {}", meaning, may_be_zero ? "zero or more" : "above zero"));
  }
  void warn(const Text& word, const std::string& text) const {
    context_.log(LogLevel::warning, word.where.text() + ": " + text);
  }

  void read_option(const Words& row) {
    if (row.size() < 2) return;
    const Text& name = row[1];
    if (is_any_of(name, {"wtrdpth", "depth", "wtrdepth"})) {
      layout_.bed = level_ - amount(row[0], "the depth");
    } else if (is_any_of(name, {"wtrdnsty", "rho", "rhow"})) {
      layout_.water_density = amount(row[0], "the density");
    } else if (is_any_of(name, {"frictioncoefficient", "mu_kt", "mu_ka"})) {
      layout_.bed_friction = std::max(layout_.bed_friction, amount(row[0], "the friction"));
    } else if (is_any_of(name, {"g", "gravity"})) {
      if (const double own = length(context_.world.gravity); std::abs(number(row[0]) - own) > 0.01 * own)
        warn(row[0], fmt::format("the lines take the scene's gravity, of {:g} m/s2", own));
    } else if (number_in(row[0]) != 0.0 && !is_numerical_option(name)) {
      warn(name, fmt::format("the option '{}' is not supported, and has no effect", name.value));
    }
  }

  /// Those that steer MoorDyn's own solver and output. The bed here is rigid.
  static bool is_numerical_option(const Text& name) {
    return is_any_of(
        name,
        {"dtm",       "dt",         "cfl",           "tscheme",        "kbot",         "kb",
         "cbot",      "cb",         "dtic",          "icdt",           "tmaxic",       "ictmax",
         "cdscaleic", "icdfac",     "threshic",      "icthresh",       "icgendynamic", "dtout",
         "writelog",  "writeunits", "disableoutput", "disableouttime", "fricdamp",     "statdynfricscale",
         "echo"});
  }

  void read_type(const Words& row) {
    expect_columns(row, 9, "a name, Diam, Mass/m, EA, BA/-zeta, EI, Cd, Ca, CdAx and CaAx");
    for (const Text& word : {row[3], row[4]}) {
      if (number_in(word)) continue;
      throw InputError(
          word.where,
          noting_encoding(fmt::format(
              "'{}' is no number; only a constant EA and BA are supported, and no table or viscoelastic line",
              word.value)));
    }
    // Version 1 has no EI, and then Can, Cat, Cdn and Cdt.
    const bool is_old = row.size() == 9;
    const auto coefficient = [&](std::size_t old, std::size_t present) {
      return amount(row[is_old ? old : present], "a coefficient");
    };
    types_[row[0].value] = {amount(row[1], "the diameter"),
                            amount(row[2], "the mass", false),
                            amount(row[3], "EA", false),
                            number(row[4]),
                            coefficient(7, 6),
                            coefficient(5, 7),
                            coefficient(8, 8),
                            coefficient(6, 9)};
    if (!is_old && number_in(row[5]) != 0.0)
      warn(row[5], "the bending stiffness EI is not supported; the line bends freely");
    if (row.size() > 10 && number_in(row[10]).value_or(0) != 0)
      warn(row[10], "vortex-induced vibration is not supported, and is left out");
  }

  void read_point(const Words& row) {
    expect_columns(row, 9, "an ID, the attachment, X, Y, Z, the mass, the volume, CdA and Ca");
    const Text& kind = row[1];
    const bool is_anchor = is_any_of(kind, {"fixed", "fix", "anchor"});
    const bool is_free = is_any_of(kind, {"free", "connect", "con", "point"});
    if (!is_anchor && !is_free && !is_any_of(kind, {"coupled", "cpld", "vessel", "ves", "fairlead"})) {
      throw InputError(
          kind.where,
          noting_encoding(fmt::format(
              "the attachment '{}' is not supported; a point is 'Fixed', 'Free', or 'Coupled' to the solid",
              kind.value)));
    }
    // Version 1 has FX, FY and FZ before CdA.
    const bool is_old = row.size() >= 12 && number_in(row[11]);
    for (std::size_t k = 7; is_old && is_free && k < 10; ++k) {
      if (number(row[k]) != 0)
        throw InputError(row[k].where,
                         "a steady force on a point is not supported; give it a mass or a volume");
    }
    const bool is_on_bed = layout_.bed && is_any_of(row[4], {"seabed", "depth"});
    const Vector place{number(row[2]), number(row[3]), is_on_bed ? *layout_.bed - level_ : number(row[4])};
    if (!indices_.try_emplace(row[0].value, layout_.points.size()).second)
      throw InputError(row[0].where, fmt::format("there is a point {} already", row[0].value));
    const bool has_y_up = context_.world.up()[1] > 0.7;
    layout_.points.push_back({is_anchor ? Point::Kind::anchor
                              : is_free ? Point::Kind::free
                                        : Point::Kind::fairlead,
                              shift_ + (has_y_up ? Vector{place[0], place[2], -place[1]} : place),
                              row[0].where, row[0].value, amount(row[5], "the mass"),
                              amount(row[6], "the volume"), amount(row[is_old ? 10 : 7], "CdA"),
                              amount(row[is_old ? 11 : 8], "Ca")});
  }

  void read_line(const FileSection& section, const Words& row) {
    expect_columns(row, 6, "an ID, the line type, two points, the length and the number of segments");
    // Version 1 has the length and the segments before the points.
    const bool is_old =
        section.header.size() > 2 && lower_case(section.header[2].value).find("len") != std::string::npos;
    const auto find = [](const auto& known, const Text& word, const char* what) {
      if (const auto found = known.find(word.value); found != known.end()) return found->second;
      std::vector<std::string> names;
      names.reserve(known.size());
      for (const auto& entry : known) names.push_back(entry.first);
      throw InputError(word.where, noting_encoding(fmt::format("there is no {} '{}'; {}", what, word.value,
                                                               suggestion(word.value, names))));
    };
    const std::array ends{find(indices_, row[is_old ? 4 : 2], "point"),
                          find(indices_, row[is_old ? 5 : 3], "point")};
    const Text& segments = row[is_old ? 3 : 5];
    const double count = number(segments);
    if (count < 1 || count > 1e4 || count != std::floor(count))
      throw InputError(segments.where, "the number of segments must be a whole number from 1 to 10000");
    if (ends[0] == ends[1])
      throw InputError(row[0].where, "both ends of this line are at one point; name two");
    layout_.lines.push_back({find(types_, row[1], "line type"), ends,
                             amount(row[is_old ? 2 : 4], "the length", false),
                             static_cast<std::size_t>(count), row[0].where});
  }

  const Context& context_;
  Vector shift_;
  double level_;
  Layout layout_;
  std::map<std::string, LineType> types_;
  std::map<std::string, std::size_t> indices_;
};

}  // namespace

Layout read_moordyn(const Context& context, const std::filesystem::path& path, const Location& named_at,
                    const Vector& shift) {
  return MoorDynReader(context, shift)
      .read(sections_of(path.native(), plain_text({path.native(), read_source(path, named_at)})),
            {path.native()});
}

}  // namespace sphagnum::mooring
