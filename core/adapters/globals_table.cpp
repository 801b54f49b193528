#include "globals_table.hpp"

#include "internals.hpp"
#include "program/term_uses.hpp"

namespace sphagnum {
namespace {

/// It takes the reductions again, of the state that it finds, and keeps their results apart from the run's.
class GlobalsTable : public Stage {
 public:
  GlobalsTable(Context& context, Term term, std::vector<std::string> names, const Options& options)
      : context_(context),
        term_(std::move(term)),
        names_(std::move(names)),
        file_((options.has("name") ? options.text("name").value : term_.stage) + ".csv") {
    term_.role.key += " table";
    context.output.claim(file_, options.where("name"));
    every = options.real("every");
  }

  void prepare() override {
    Model& model = model_of(context_);
    stretch_ =
        context_.internals()
            .stretches.emplace_back(std::make_unique<Stretch>(model, Purpose::measurement, term_.stage))
            .get();
    formula::Expression all{formula::Expression::Form::operation};
    for (const std::string& name : names_)
      all.operands.push_back({formula::Expression::Form::name, name, 0, term_.where});
    WorkBuilder(model, stretch_->work)
        .add_reductions(reductions_in(term_, all), {.term = &term_, .part = Part::step});
    finish_works(model, {&stretch_->work});
    reads = stretch_->work.fields_read();
    const double& last_step = model.globals.declare(last_step_key, {0}).numbers[0];
    for (const formula::Expression& name : all.operands) values_.emplace_back(model, term_, name, last_step);
  }

  void start() override {
    const std::vector<std::string> axes = axis_names(context_.world.dimensions);
    std::vector<std::string> columns;
    for (std::size_t index = 0; index < names_.size(); ++index) {
      const std::size_t count = values_[index].components();
      for (std::size_t k = 0; k < count; ++k) {
        const std::string part =
            count == axes.size() ? axes[k] : axes[k / axes.size()] + axes[k % axes.size()];
        columns.push_back(count == 1 ? names_[index] : names_[index] + "_" + part);
      }
    }
    table_.emplace(context_.output, file_, columns);
  }

  void run() override {
    // In a refined scene, the last level's reductions find those of all the others.
    const std::vector<GlobalsTable*> tables = at_work(context_, *this);
    for (GlobalsTable* table : tables) table->stretch_->run(context_.time, 0);
    std::vector<double> row;
    for (HostFormula& value : tables.back()->values_)
      std::ranges::copy(value.evaluate(), std::back_inserter(row));
    table_->add_row(context_.time, row);
  }

 private:
  Context& context_;
  Term term_;
  std::vector<std::string> names_;
  std::string file_;
  Stretch* stretch_ = nullptr;
  std::vector<HostFormula> values_;
  std::optional<Table> table_;
};

}  // namespace

std::unique_ptr<Stage> make_globals_table(Context& context, const std::string& stage_key,
                                          const Options& options) {
  const Context::Internals& internals = context.internals();
  std::optional<Term> term;
  std::vector<std::string> names;
  if (internals.scheme_scope != nullptr && internals.scheme_scope->role.stage_key == stage_key) {
    term = *internals.scheme_scope;
    names = internals.scheme_variables;
  }
  for (const Term& other : internals.model.terms) {
    if (!term && other.role.stage_key == stage_key && !other.globals.empty()) term = other;
  }
  if (!term) return nullptr;
  for (const auto& global : term->globals) names.push_back(global.first.value);
  return names.empty() ? nullptr
                       : std::make_unique<GlobalsTable>(context, std::move(*term), std::move(names), options);
}

}  // namespace sphagnum
