#include "many_bodies.hpp"

#include <fmt/format.h>

#include <sphagnum/internal/separable_shape.hpp>
#include <utility>

#include "body_keys.hpp"
#include "embedded/plugins/boundaries/solids/contact_weight.yaml.hpp"
#include "embedded/plugins/boundaries/solids/pressure_on_bodies.yaml.hpp"
#include "embedded/plugins/boundaries/solids/shared_contact.yaml.hpp"
#include "embedded/plugins/boundaries/solids/shared_force.yaml.hpp"
#include "places.hpp"

namespace sphagnum {
namespace {

void split_into_parts(const Options& keys, ManyBodies& many, Region& region) {
  if (!region.cut.empty())
    throw InputError(keys.where("cut"),
                     "bodies that are 'separate' cannot be cut; give each its final shape, or use 'places'");
  for (std::unique_ptr<Shape>& shape : region.fill) {
    const auto* separable = dynamic_cast<const SeparableShape*>(shape.get());
    std::vector<std::unique_ptr<Shape>> parts =
        separable != nullptr ? separable->parts() : std::vector<std::unique_ptr<Shape>>{};
    (parts.empty() ? parts : many.wholes).push_back(std::move(shape));
    for (std::unique_ptr<Shape>& part : parts) {
      many.places.emplace_back(many.regions.size(), Pose{});
      many.regions.emplace_back().fill.push_back(std::move(part));
    }
  }
}

/// Appends a form's particles, moved to a place. Only the normals turn with them.
void append_copy(const World& world, const Shape::Particles& form, const Pose& place, Shape::Particles& all) {
  for (const auto& [name, values] : form.fields) {
    std::vector<double>& joined = all.fields[name];
    if (name != wall_normal_name) {
      joined.insert(joined.end(), values.begin(), values.end());
      continue;
    }
    for (std::size_t first = 0; first < values.size(); first += world.axes()) {
      Vector normal{};
      std::copy_n(&values[first], world.axes(), normal.begin());
      std::copy_n(place.turned(normal).begin(), world.axes(), std::back_inserter(joined));
    }
  }
  for (const Vector& point : form.positions) all.positions.push_back(place.moved(point));
}

void describe_bodies(const Context& context, const Solid& solid) {
  const auto [lightest, heaviest] = std::ranges::minmax(
      solid.many->members, {}, [](const Member& member) { return member.form->inertia.mass; });
  const std::string least = fmt::format("{:.6g}", lightest.form->inertia.mass);
  const std::string most = fmt::format("{:.6g}", heaviest.form->inertia.mass);
  context.log(LogLevel::info,
              fmt::format("{}: '{}' holds {} bodies of {} kg", solid.keys.where().text(), solid.group->name(),
                          solid.many->members.size(), least == most ? least : least + " to " + most));
}

}  // namespace

std::vector<Inertia> ManyBodies::inertias() const {
  std::vector<Inertia> all;
  std::ranges::transform(members, std::back_inserter(all), [](const Member& member) {
    const Matrix3 turn = to_eigen(member.start.rotation);
    return Inertia{member.form->inertia.mass,
                   to_rows(turn * to_eigen(member.form->inertia.tensor) * turn.transpose())};
  });
  return all;
}

void arrange_many(const Context& context, const Options& keys, ManyBodies& many, Region& region) {
  if (region.fill.empty())
    throw InputError(keys.where("fill"), "there is no shape to make bodies or copies of; give 'fill' one");
  if (is_separate(keys)) {
    split_into_parts(keys, many, region);
  } else {
    many.regions.push_back(std::move(region));
    for (const Pose& place : read_places(context, keys)) many.places.emplace_back(0, place);
  }
  std::vector<Box> bounds;
  bounds.reserve(many.regions.size());
  for (const Region& form : many.regions) bounds.push_back(bounds_of_region(context.world, form));
  region = {};
  for (const auto& [form, place] : many.places)
    region.fill.push_back(placed_copy(context.world, many.regions[form], bounds[form], place, keys.where()));
}

Shape::Particles fill_bodies(const Context& context, Solid& solid,
                             const std::function<SolidMover::Filled(const Region&)>& fill) {
  const World& world = context.world;
  ManyBodies& many = *solid.many;
  std::vector<Shape::Particles> fillings;
  for (const Region& region : many.regions) {
    auto [particles, shape] = fill(region);
    Solid& form = many.forms.emplace_back(solid.group, solid.keys);
    form.region = &region;
    form.shape = &many.shapes.emplace_back(std::move(shape));
    measure_solid(context, form, particles.positions);
    // Only a form that cuts cells of its lattice brings masses.
    const double cell_mass =
        solid.group->rest_density.value_or(0) * std::pow(*world.spacing, world.dimensions);
    if (cell_mass > 0) particles.fields.try_emplace("mass", particles.positions.size(), cell_mass);
    fillings.push_back(std::move(particles));
  }
  Shape::Particles all;
  solid.inertia.mass = 0;
  for (const auto& [index, place] : many.places) {
    const Solid& form = many.forms[index];
    many.members.push_back({&solid, &form, about(form.center, place), all.positions.size()});
    append_copy(world, fillings[index], place, all);
    all.fields[body_number_name].resize(all.positions.size(), static_cast<double>(many.members.size() - 1));
    if (const auto normals = fillings[index].fields.find(wall_normal_name);
        normals != fillings[index].fields.end())
      many.own_normals.insert(many.own_normals.end(), normals->second.begin(), normals->second.end());
    solid.arms.insert(solid.arms.end(), form.arms.begin(), form.arms.end());
    solid.longest_arm = std::max(solid.longest_arm, form.longest_arm);
    solid.inertia.mass += form.inertia.mass;
    solid.center = solid.center +
                   form.inertia.mass / solid.inertia.mass * (many.members.back().start.center - solid.center);
  }
  describe_bodies(context, solid);
  return all;
}

void add_force_sharing(Context& context, const Solid& solid) {
  const std::string reaction = reaction_field_name(*solid.group);
  Groups fluids;
  Groups deformables;
  for (Group* group : context.groups) {
    if (group->find(reaction) == nullptr) continue;
    group->declare({.name = "_weight" + reaction, .role = FieldRole::scratch});
    const bool deforms = group->kind() == GroupKind::deformable;
    (deforms ? deformables : fluids).push_back(group);
    if (deforms || (group->kind() == GroupKind::fluid && context.support)) continue;
    throw InputError(
        solid.group->where,
        fmt::format("'{}' holds many bodies, which can share only the forces of a fluid under a scheme with "
                    "a kernel, and not those of '{}'; give each body a group of its own",
                    solid.group->name(), group->name()));
  }
  if (fluids.empty() && deformables.empty()) return;
  const auto add = [&](Source file, Groups groups, Groups from) {
    if (groups.empty() || from.empty()) return;
    Term term = context.read_term(file);
    term.stage = "solids";
    term.where = solid.group->where;
    term.groups = std::move(groups);
    term.from = std::move(from);
    term.role.reads_reactions = term.groups[0] == solid.group;
    term.role.sees_through_plates = term.groups == deformables || term.from == deformables;
    if (!term.functions.empty() && !context.definitions.contains("background_pressure"))
      term.functions[0].formula.value = "0";
    term.fields.clear();
    term.aliases = {{"reaction", reaction},
                    {"shared_force", shared_force_name},
                    {"shared_couple", shared_couple_name},
                    {"pressure_reaction", "_pressure" + reaction},
                    {"reaction_weight", "_weight" + reaction}};
    context.add_term(std::move(term));
  };
  for (Group* fluid : fluids)
    fluid->declare({.name = "_pressure" + reaction, .type = FieldType::vector, .role = FieldRole::scratch});
  solid.group->declare({.name = shared_force_name, .type = FieldType::vector, .role = FieldRole::scratch});
  solid.group->declare({.name = shared_couple_name,
                        .type = context.world.dimensions == 2 ? FieldType::real : FieldType::vector,
                        .role = FieldRole::scratch});
  add(embedded::pressure_on_bodies_yaml, fluids, {solid.group});
  add(embedded::shared_force_yaml, {solid.group}, fluids);
  add(embedded::contact_weight_yaml, deformables, {solid.group});
  add(embedded::shared_contact_yaml, {solid.group}, deformables);
}

void write_body_fields(Solid& solid) {
  Group& group = *solid.group;
  if (Field* normals = own_normal_field(group)) normals->write(std::exchange(solid.many->own_normals, {}));
  // A scheme tells solids apart by this field. The numbers of whole groups are above zero.
  if (Field* numbers = group.find("solid_number")) {
    std::vector<double> values = group.field(body_number_name).read();
    for (double& value : values) value = -(value + static_cast<double>(solid.frame));
    numbers->write(values);
  }
}

}  // namespace sphagnum
