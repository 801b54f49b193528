#pragma once
#include <sphagnum/context.hpp>

#include <sphagnum/support/column_index.hpp>

namespace sphagnum {

/// Neighbour lists with a skin. They are built again exactly when the particles' moves since the last build
/// could have let a pair in.
class ListSearch : public PairSearch {
 public:
  explicit ListSearch(const Context& context);

  void require(const Pairs& pairs, const Location& where) override;
  void update() override;
  bool is_due() override;
  Source code() const override;
  std::vector<std::pair<std::string, const Array*>> arrays(const Pairs& pairs) const override;
  Array visits(const Group& target, const Array& particles) const override;
  void keep(const State& state) override;
  std::size_t builds() const override { return builds_; }
  std::size_t estimated_bytes() const override;

  /// On a GPU, whether 16 particles share a list, as they always do on a CPU. That takes a twentieth of the
  /// memory, and more time. By default they do only if lists of their own would not fit.
  std::optional<bool> shares_lists;

 private:
  struct Member {
    Group* group;
    std::optional<ColumnIndex> index;
    Group::Mark built;
    /// The moves from the build to the last time that they were measured.
    Group::Mark measured;
    Extent moves;
  };
  struct List {
    Pairs pairs;
    std::size_t target;
    std::size_t source;
    Array starts;
    Array words;
    bool is_built = false;
  };

  /// The particles that have one list.
  int list_lanes() const;
  std::size_t bytes_with(int lanes) const;
  double list_bytes(const List& list, int lanes) const;
  std::size_t member_of(Group* group);
  double reach_of(const List& list) const;
  /// Whether no pair can have come within the radius unlisted.
  bool holds(const List& list) const;

  void sort(Member& member, double width);
  double width() const;
  void build();
  void build_lists();
  void keep_member(const State& state, Member& member) const;

  const Context& context_;
  Vector period_;
  std::vector<Member> members_;
  std::vector<List> lists_;
  std::size_t builds_ = 0;
  /// Fixed at the first build, since it decides the order of sums.
  int lanes_ = 0;
};

}  // namespace sphagnum
