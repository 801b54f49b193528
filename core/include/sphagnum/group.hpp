#pragma once
#include <array>
#include <functional>
#include <optional>
#include <sphagnum/error.hpp>
#include <sphagnum/ranks.hpp>
#include <sphagnum/state.hpp>

namespace sphagnum {

/// `key` is a 64-bit integer to sort by, which formulas cannot read.
enum class FieldType { integer, real, vector, matrix, key };

enum class FieldRole {
  state,
  /// Starts each evaluation afresh, and is written to files.
  rate,
  /// Starts each evaluation afresh, and is written to files only on request.
  scratch,
  /// A stage's own bookkeeping. Its name starts with `_`, and users never see it.
  internal
};

struct FieldDeclaration {
  std::string name;
  FieldType type = FieldType::real;
  std::string unit;
  FieldRole role = FieldRole::state;
  /// The field from which the scheme integrates this one, if any.
  std::string rate;
  /// Values of `type` for each particle, such as the k nearest ids.
  int count = 1;
  /// Writes a scratch field to files unasked.
  bool output = false;
  Location where;
  /// A host may write only values above zero.
  bool is_positive = false;
  /// A run fails if a step ends with a value beyond these.
  std::optional<double> min;
  std::optional<double> max;
};

std::string name_of(FieldType type);

class Group;

/// One value for each particle of a group. It follows every resize, append, removal and sort of that group.
class Field {
 public:
  const FieldDeclaration& declaration() const { return declaration_; }
  const std::string& name() const { return declaration_.name; }
  Scalar scalar() const { return scalar_; }
  /// Scalars for each particle. Matrices are stored row by row.
  int components() const { return components_; }

  /// For a scheme that does not integrate this field after all, so that passes may derive it.
  void drop_rate() { declaration_.rate.clear(); }

  /// The array, to read. The reference lasts until the group next changes.
  const Array& values() const;
  /// The array, to write. Ask again for each write: this is how the group learns of it.
  Array& edit();

  /// How often it has been edited or filled.
  std::uint64_t edits() const { return edits_; }

  /// Gives every particle the same components. Such a field takes no memory, and is a constant in kernels.
  void fill(std::vector<double> row);
  /// That row, until the field is edited.
  const std::optional<std::vector<double>>& uniform() const { return uniform_; }

  /// Host copies, in the group's present order.
  std::vector<double> read() const;
  void write(std::span<const double> values);
  /// The same for a field of vectors. In 2-D their last component is zero, and is ignored.
  std::vector<std::array<double, 3>> read_vectors() const;
  void write_vectors(std::span<const std::array<double, 3>> vectors);

 private:
  friend class Group;
  friend class HostVectors;
  Field(Group& group, FieldDeclaration declaration);

  Group& group_;
  FieldDeclaration declaration_;
  Scalar scalar_;
  int components_;
  std::uint64_t edits_ = 0;
  std::optional<std::vector<double>> uniform_;
  /// Absent only while the field is uniform.
  mutable std::optional<Array> array_;
};

/// Elastic solids and soils are `deformable`. Whatever names the kind `wall` gets them too.
enum class GroupKind { fluid, wall, body, points, deformable };

std::string name_of(GroupKind kind);

/// A set of particles whose fields stay in step: the synced variable group. It has `id`, which is permanent,
/// and `position`, which counts from the scene's origin. An index lasts only until the next sort or removal.
class Group {
 public:
  /// A moment in the group's life, to ask later what has changed since.
  struct Mark {
    std::uint64_t order = 0;
    std::uint64_t position_edits = 0;
    double travel = 0;
  };

  Group(Device device, std::string name, GroupKind kind, int dimensions, Scalar real);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  const Device& device() const { return device_; }
  const std::string& name() const { return name_; }
  GroupKind kind() const { return kind_; }
  int dimensions() const { return dimensions_; }
  /// The type of its reals.
  Scalar real() const { return real_; }
  /// On this rank, as are the rows of its fields.
  std::size_t size() const { return size_; }
  /// On all ranks. Collective.
  std::size_t total() const { return ranks.sum(size_); }
  /// Internal to the library.
  std::size_t& next_id() { return next_id_; }

  /// Adds a field of zeros, or returns the one that was declared alike. Declaring it differently is an error.
  Field& declare(const FieldDeclaration& declaration);
  Field* find(std::string_view name) const;
  /// Throws if there is none, blaming `where`.
  Field& field(std::string_view name, const Location& where = {}) const;
  Field& position() const { return *fields_[1]; }
  Field& id() const { return *fields_[0]; }
  /// In the order of their declaration.
  std::vector<Field*> fields() const;

  /// Drops the last particles, or appends new ones with new ids and all else zero.
  void resize(std::size_t size);
  void append(std::size_t count) { resize(size_ + count); }
  /// Keeps the particles at `indices`, in that order: a sort, a removal or both. None may repeat.
  void select(const Array& indices);
  /// Sorts stably by an integer field.
  void sort_by(const Field& key);

  /// Runs `work`, which may sort the group but not move it, and then puts the particles back in their order.
  void keeping_order(const std::function<void()>& work);

  /// Internal to the library. Saves or restores its particles, in their order. Earlier marks then count as
  /// out of date.
  void keep(const State& state);

  Mark mark() const { return mark_; }
  bool reordered_since(const Mark& mark) const { return mark.order != mark_.order; }
  /// No particle has moved farther than this since `mark`; infinity if that is not known.
  double travel_since(const Mark& mark) const;
  /// Adds to the bound on how far its particles have moved without an edit of their `position`.
  void add_travel(double distance) { mark_.travel += distance; }

  /// Where the scene names it.
  Location where;
  /// What the scene gives as its `kind`: the name of a MaterialType.
  std::string material;
  /// Numbers that its material gives it, which formulas read as `i.NAME`.
  std::map<std::string, double> properties;
  /// Of a fluid, or of the fluid that a solid displaces, in kg/m3.
  std::optional<double> rest_density;
  /// Particles that have left the domain, on all ranks.
  std::size_t lost = 0;
  /// Those that hold its particles between them. Until the stages start, each rank holds solids whole.
  Ranks ranks;

 private:
  friend class Field;

  Device device_;
  std::string name_;
  GroupKind kind_;
  int dimensions_;
  Scalar real_;
  std::size_t size_ = 0;
  std::size_t next_id_ = 0;
  std::uint64_t orders_ = 0;
  Mark mark_;
  std::vector<std::unique_ptr<Field>> fields_;
};

using Groups = std::vector<Group*>;

/// Appends copies of the particles at `indices` to `target`, with new ids. Rates, scratch and fields that
/// `source` lacks are zero. The two may be one group. It is collective. Ids follow the order of the ranks,
/// unless `places` gives each copy's place among those of all ranks.
void copy_particles(const Group& source, const Array& indices, Group& target,
                    std::span<const std::size_t> places = {});

}  // namespace sphagnum
