#pragma once
// All that a run shows of itself, on the host.
#include <sphagnum/simulation.hpp>

namespace sphagnum::regression {

/// One field of one frame, row after row.
struct Values {
  std::size_t components = 1;
  bool is_integer = false;
  std::vector<double> numbers;

  bool operator==(const Values&) const = default;
  std::size_t rows() const { return numbers.size() / components; }
  std::span<const double> row(std::size_t k) const {
    return std::span(numbers).subspan(k * components, components);
  }
};

/// It has `position`, in three dimensions. If it has `id`, its rows are in that order; a grid's ids count its
/// nodes.
struct Frame {
  double time = 0;
  std::map<std::string, Values> fields;
};

/// A table by column, `time` among them.
using Columns = std::map<std::string, std::vector<double>>;

struct Record {
  std::map<std::string, std::vector<Frame>> series;
  std::map<std::string, Columns> tables;
};

/// The present state of every group, with the fields that `vtk` writes by default.
std::map<std::string, Frame> frames_of(const Simulation& simulation);
/// The series and tables in a run's output folder.
Record read_output(const std::filesystem::path& folder, const Log& log);

/// Splits a line of CSV. The cells lose their quotes, and the blanks around them.
std::vector<std::string> cells_of(std::string_view line);
/// Gives numbers of single precision the fewest digits that tell them apart, which halves a baseline.
void shorten(std::vector<double>& numbers);
void sort_by_id(Frame& frame);

}  // namespace sphagnum::regression
