// The synced variable group, on which the pipeline stands, against a plain list of particles.
#include <numeric>
#include <sphagnum/algorithm.hpp>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

/// A particle's rows, by field.
using ModelParticle = std::map<std::string, Numbers>;

class ModelledGroup {
 public:
  ModelledGroup(CodeForm form, int dimensions, Scalar real)
      : group(test_device(form), "dust", GroupKind::points, dimensions, real) {
    for (const FieldType type :
         {FieldType::integer, FieldType::real, FieldType::vector, FieldType::matrix, FieldType::key})
      group.declare({.name = name_of(type), .type = type});
    group.declare({.name = "several", .count = 5});
  }

  void change_at_random() {
    switch (random_() % 7) {
      case 0: return append(random_() % 300);
      case 1: return remove(random_() % 10 == 0 ? 0 : 70);
      case 2: return sort(random_() % 2 == 0 ? "integer" : "key");
      case 3: return fill(any_field());
      case 4: return group.keeping_order([&] { group.sort_by(group.field("key")); });
      default: return write(any_field());
    }
  }

  Numbers expected(const Field& field) const {
    Numbers values;
    for (const ModelParticle& particle : model_)
      std::ranges::copy(particle.at(field.name()), std::back_inserter(values));
    return values;
  }

  /// Without the group's own bookkeeping.
  std::vector<Field*> fields() const {
    std::vector<Field*> all = group.fields();
    all.resize(8);
    return all;
  }

  Group group;

 private:
  /// Not the id.
  Field& any_field() { return *fields()[1 + random_() % 7]; }

  Numbers random_row(const Field& field) {
    Numbers row = random_numbers(random_, static_cast<std::size_t>(field.components()), -20, 20);
    for (double& value : row) {
      if (!is_real(field.scalar())) value = std::floor(value) * (field.name() == "key" ? 1e12 : 1);
    }
    return row;
  }

  void append(std::size_t count) {
    group.append(count);
    for (std::size_t k = 0; k < count; ++k) {
      ModelParticle& particle = model_.emplace_back();
      for (const Field* field : fields()) particle[field->name()].resize(field->components());
      particle["id"] = {next_id_++};
    }
  }

  void remove(unsigned percent_kept) {
    std::vector<std::int32_t> flags;
    std::vector<ModelParticle> kept;
    for (const ModelParticle& particle : model_) {
      if (flags.emplace_back(random_() % 100 < percent_kept) != 0) kept.push_back(particle);
    }
    group.select(compact(Array(group.device(), flags)));
    model_ = kept;
  }

  void sort(const std::string& key) {
    group.sort_by(group.field(key));
    std::ranges::stable_sort(model_, {}, [&](const ModelParticle& particle) { return particle.at(key)[0]; });
  }

  void fill(Field& field) {
    const Numbers row = random_row(field);
    field.fill(row);
    for (ModelParticle& particle : model_) particle[field.name()] = row;
  }

  void write(Field& field) {
    for (ModelParticle& particle : model_) particle[field.name()] = random_row(field);
    field.write(expected(field));
  }

  std::mt19937 random_{1};
  std::vector<ModelParticle> model_;
  double next_id_ = 0;
};

}  // namespace

TEST_CASE("Fields of every type follow any series of appends, removals and sorts") {
  const CodeForm form = BOTH_FORMS();
  const bool is_flat = form == CodeForm::scalar;
  ModelledGroup modelled(form, is_flat ? 2 : 3, is_flat ? Scalar::float64 : Scalar::float32);
  for (int change = 0; change < 300; ++change) {
    modelled.change_at_random();
    for (const Field* field : modelled.fields()) {
      CAPTURE(form, change, field->name());
      REQUIRE(field->read() == modelled.expected(*field));
      if (change % 3 == 0) REQUIRE(field->values().read_converted() == modelled.expected(*field));
    }
  }
}

TEST_CASE("A group refuses what would corrupt it") {
  Group group(test_device(), "dust", GroupKind::points, 2, Scalar::float32);
  Field& heat = group.declare({.name = "heat", .unit = "J"});
  group.append(3);
  CHECK(&group.declare({.name = "heat"}) == &heat);
  CHECK_THROWS_WITH(group.declare({.name = "heat", .unit = "K"}), says("real in J"));
  CHECK_THROWS_WITH(group.field("haet"), says("did you mean 'heat'?"));
  CHECK_THROWS_WITH(heat.write(Numbers{1, 2}), says("3 particles"));
  CHECK_THROWS_WITH(heat.fill({1, 2}), says("components"));
  CHECK_THROWS_WITH(group.sort_by(heat), says("not one integer"));
}
