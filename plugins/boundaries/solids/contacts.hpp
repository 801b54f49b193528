#pragma once
#include "contact_shapes.hpp"
#include "near_pairs.hpp"

namespace sphagnum {

/// The pairs of solids that may touch, and what contacts.cl needs to find where they do. Single bodies are
/// paired with every other solid. In a scene of many, bodies are paired only with those near them, and again
/// whenever they may have come nearer.
class Contacts {
 public:
  /// The work-groups that look for contacts, and their arguments.
  struct Search {
    std::size_t jobs = 0;
    std::vector<Argument> arguments;
  };

  /// The bodies and the joints must outlive it.
  Contacts(const Context& context, std::span<const Member> bodies, std::span<const Solid* const> walls,
           const Joints& joints);

  bool has_pairs() const { return is_of_many_ || !list_.empty(); }
  /// Shortens a step until contacts of that depth, in spacings, are stable, and makes them as stiff as it
  /// allows.
  double limit_step(double longest, double depth);
  /// Notes that no body has moved farther than this. Returns whether they must be paired again.
  bool add_travel(double distance);
  /// `centers` are where the bodies are now. It waits.
  void pair_again(std::span<const Vector> centers);

  Search search(const Array& bodies) const;
  /// For a launch that only sums loads.
  static Search no_search();
  /// What the kernel `advance` takes of the contacts.
  void add_arguments(std::vector<Argument>& arguments) const;

  void keep(const State& state);

 private:
  std::vector<IndexPair> pairs_for(std::span<const Vector> centers) const;
  /// Makes the jobs for `list_`, and each body's list of its pairs.
  void write_pairs();
  double friction_of(const IndexPair& pair) const;

  const Context& context_;
  std::span<const Member> bodies_;
  std::vector<const Solid*> walls_;
  const Joints& joints_;
  bool is_of_many_;
  double spacing_;
  ContactShapes shapes_;
  /// The two frames of each pair, in rising order.
  std::vector<IndexPair> list_;
  /// Since that was made.
  double travel_ = 0;
  /// In 1/s. Before the first step they are zero, and contacts only measure their depth.
  double frequency_ = 0;
  double damping_ = 0;
  Array pairs_;
  Array pair_values_;
  Array slips_;
  Array pair_starts_;
  Array own_pairs_;
  Array jobs_;
  Array rows_;
};

}  // namespace sphagnum
