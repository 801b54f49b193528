#pragma once
#include <map>
#include <memory>
#include <span>
#include <sphagnum/error.hpp>

namespace sphagnum {

/// A user's text that knows where each of its characters stands in the file.
struct Text {
  /// From `offset` on, the text runs along one line of the file.
  struct Run {
    std::size_t offset;
    int line;
    int column;
  };

  std::string value;
  Location where;
  /// If there are none, the text stands at `where` exactly as it is.
  std::vector<Run> runs;

  bool empty() const { return value.empty(); }
  Location at(std::size_t offset) const;
};

/// Whether formulas can spell `name`: a letter, then letters, digits or `_`.
bool is_identifier(std::string_view name);

/// What every formula of a scene can use: its parameters, and `pi`.
struct Constants {
  std::map<std::string, double> values;
  int dimensions = 3;
};

/// A formula that is evaluated on the host, in double precision.
class Formula {
 public:
  /// Parses and type-checks `text`, in which `variables` are reals.
  Formula(const Text& text, const Constants& constants, const std::vector<std::string>& variables = {});

  /// 1 for a number, and more for a vector or matrix.
  std::size_t components() const;
  bool is_constant() const;

  /// Evaluates it for each row of `variables`, giving rows of components. With no variables there is one row.
  std::vector<double> evaluate(std::span<const double> variables = {}) const;
  /// The symbolic derivative with respect to the variable at that index.
  Formula derivative(std::size_t variable) const;

 private:
  struct Compiled;
  explicit Formula(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace sphagnum
