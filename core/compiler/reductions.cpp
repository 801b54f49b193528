#include "reductions.hpp"

#include <cmath>

#include "program/term_uses.hpp"
#include "term_scope.hpp"

namespace sphagnum {
namespace {

/// Without the buffers of open boundaries, which a term's groups may include.
Groups reduced_groups(const Model& model, const Term& term) {
  Groups groups = term.groups;
  std::erase_if(groups, [&](const Group* group) { return !has_group(model.groups, group); });
  return groups;
}

/// Takes in rows of values and their weight. The mean of no particles is zero, and their least value is
/// infinite.
class Totals {
 public:
  Totals(const std::string& function, std::size_t width)
      : reduction(function == "min"   ? Reduction::min
                  : function == "max" ? Reduction::max
                                      : Reduction::sum),
        is_mean_(function == "mean"),
        totals_(width, reduction == Reduction::min   ? endless
                       : reduction == Reduction::max ? -endless
                                                     : 0) {}

  void add(std::span<const double> row) {
    count_ += row.back();
    for (std::size_t k = 0; k < totals_.size() && row.back() > 0; ++k) {
      const bool is_beyond = reduction == Reduction::min ? row[k] < totals_[k] : row[k] > totals_[k];
      if (reduction == Reduction::sum) {
        totals_[k] += row[k];
      } else if (is_beyond || std::isnan(row[k])) {
        totals_[k] = row[k];
      }
    }
  }

  /// All that it has taken in, as one row. In a mean, each particle then counts `weight` times.
  std::vector<double> row(double weight) const {
    std::vector<double> values = totals_;
    values.push_back(count_);
    for (double& value : values) value *= is_mean_ ? weight : 1;
    return values;
  }

  std::vector<double> result() const {
    std::vector<double> values = totals_;
    for (double& value : values) value /= is_mean_ && count_ > 0 ? count_ : 1;
    return values;
  }

  const Reduction reduction;

 private:
  static constexpr double endless = std::numeric_limits<double>::infinity();

  bool is_mean_;
  std::vector<double> totals_;
  double count_ = 0;
};

std::string share_key(const std::string& key) { return "level's share of " + key; }

/// Notes this level's row, and combines it with the latest of the others.
std::vector<double> over_levels(Model& model, const std::string& key, const std::string& function,
                                const std::vector<double>& row) {
  model.globals.declare(share_key(key), row).set(row);
  Totals totals(function, row.size() - 1);
  for (const Model* level : model.levels) {
    const Global* share = level->globals.find(share_key(key));
    if (share != nullptr && share->is_known) totals.add(share->numbers);
  }
  return totals.result();
}

/// A group's shares of a reduction.
struct Contribution {
  Group* group;
  Field* field;
  std::shared_ptr<CountedRows> rows = std::make_shared<CountedRows>();
};

std::vector<double> combine(Model& model, const std::string& key, const std::string& function,
                            std::size_t width, const std::vector<Contribution>& contributions) {
  Totals totals(function, width);
  for (const auto& [group, field, counted] : contributions) {
    // A row for each rank, in their order, so that the bits never depend on timing.
    const std::vector<double> rows = group->ranks.join(counted->reduce(*group, *field, totals.reduction));
    for (std::size_t first = 0; first < rows.size(); first += width + 1)
      totals.add(std::span(rows).subspan(first, width + 1));
  }
  if (model.levels.empty()) return totals.result();
  // A mean goes by volume, so that it is what one spacing everywhere would give.
  return over_levels(model, key, function,
                     totals.row(std::pow(*model.world.spacing, model.world.dimensions)));
}

}  // namespace

std::vector<double> CountedRows::reduce(const Group& group, const Field& field, Reduction reduction) {
  const auto with_count = [&](const Array& values) {
    std::vector<double> row = sphagnum::reduce(values, reduction).read_converted();
    row.push_back(static_cast<double>(values.size()));
    return row;
  };
  const Field* flags = group.find(guard_flag_name);
  if (flags == nullptr) return with_count(field.values());
  const std::pair version{group.mark().order, flags->edits()};
  if (!rows_ || version != version_) rows_ = rows_without_guards(group);
  version_ = version;
  return with_count(gather(field.values(), *rows_));
}

Global& declare_result(Model& model, const Term& term, Part part, const formula::Expression& reduction) {
  std::size_t width = 1;
  for (Group* group : reduced_groups(model, term)) {
    formula::Graph graph;
    TermScope scope(graph, model, term, part, TermScope::unknown_particle(graph, group));
    scope.is_generated = true;
    width = scope.lower(reduction.operands[0]).parts.size();
  }
  const std::string key = reduction_key(term, reduction);
  model.globals.declare(share_key(key), std::vector<double>(width + 1));
  return model.globals.declare(key, std::vector<double>(width));
}

double peak_over_levels(Model& model, const std::string& key, double own) {
  return over_levels(model, key, "max", {own, 1})[0];
}

void add_reduction(Model& model, Work& work, const formula::Expression& reduction, const Block& place) {
  Block block = place;
  block.is_generated = true;
  block.gathers = false;
  block.sources.clear();
  block.order = place.part == Part::pair ? 1 : -1;
  if (place.part == Part::pair) block.part = Part::before;
  // The blocks of `step` are skipped in a step of zero, but `time_step` needs its globals then too.
  if (place.part == Part::step) {
    block.part = Part::trail;
    block.time = &model.time;
  }
  Global& result = declare_result(model, *place.term, block.part, reduction);
  block.reduction = &result;
  const std::size_t width = result.numbers.size();
  const FieldType type = width == 1                    ? FieldType::real
                         : width == model.world.axes() ? FieldType::vector
                                                       : FieldType::matrix;
  // As a record, it lasts for one stretch, and is not saved.
  const std::string name = "_record of " + reduction_key(*place.term, reduction);
  std::vector<Contribution> contributions;
  Block combination = block;
  for (Group* group : reduced_groups(model, *place.term)) {
    Field& field = group->declare({.name = name, .type = type, .role = FieldRole::internal});
    contributions.emplace_back(group, &field);
    combination.access.reads.emplace(&field, reduction.where);
    combination.group = block.group = group;
    block.statements = {{Action::assign, name, {}, reduction.where, reduction.operands[0]}};
    WorkBuilder(model, work).add_block(block);
  }
  if (contributions.empty()) return;
  combination.native = &work.own_passes.emplace_back(
      NativePass{.run = [&model, key = reduction_key(*place.term, reduction), function = reduction.word,
                         contributions, &result](const NativePass::Call&) {
        result.set(combine(model, key, function, result.numbers.size(), contributions));
      }});
  work.blocks.push_back(std::move(combination));
}

}  // namespace sphagnum
