#pragma once
#include <sphagnum/simulation.hpp>

#include "stage_list.hpp"

namespace sphagnum {

/// A host's view of the particles: by id, and in the scene's coordinates. All is checked before anything
/// changes. Where `ids` is null, it stands for all of them in ascending order.
class ParticleAccess {
 public:
  /// All fields are declared, and the groups are still empty.
  ParticleAccess(Context& context, const StageList& stages);

  /// Refuses internal fields as unknown.
  static Field& field(const Group& group, const std::string& name);
  const std::vector<Id>& ids(const Group& group) { return directory(group).ids; }

  std::vector<double> read(const Group& group, const Field& field, const std::vector<Id>* ids);
  /// Returns whether any value has changed.
  bool write(Group& group, Field& field, const std::vector<Id>* ids, const std::vector<double>& values);
  Array& lend_to_write(Group& group, Field& field) const;
  std::vector<Id> add(Group& group, const std::vector<double>& positions,
                      const std::map<std::string, std::vector<double>>& values);
  void remove(Group& group, const std::vector<Id>& ids);

 private:
  /// The ids in ascending order, each with its index among the rows of all ranks, one rank after another.
  struct Directory {
    std::optional<Group::Mark> made;
    /// The index of this rank's first row.
    std::size_t first = 0;
    std::vector<Id> ids;
    std::vector<std::uint32_t> indices;
  };
  /// Where particles get their first values, before they join a group.
  struct Nursery {
    /// What the group's fields hold before `initial`.
    std::map<std::string, std::vector<double>> defaults;
    Group* newcomers = nullptr;
    std::unique_ptr<Stretch> start;
  };

  const Directory& directory(const Group& group);
  std::vector<std::uint32_t> indices_of(const Group& group, const std::vector<Id>* ids, bool may_repeat);
  void check_writable(const Group& group, const Field& field) const;
  void check_loose(const Group& group) const;
  /// One row for each of `count` particles.
  std::vector<double> checked_rows(const Group& group, const Field& field, std::size_t count,
                                   const std::vector<double>& values) const;
  /// What to add to a stored component to have it in the scene's coordinates.
  double offset_of(const Group& group, const Field& field, std::size_t component) const;
  Nursery& nursery_of(const Group& group);

  Context& context_;
  const StageList& stages_;
  std::map<const Group*, Directory> directories_;
  std::map<const Group*, Nursery> nurseries_;
};

}  // namespace sphagnum
