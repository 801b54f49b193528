#pragma once
#include <sphagnum/array.hpp>

namespace sphagnum {

/// A type that the host and kernels lay out alike: a scalar, an array or a struct, nested to any depth.
class Layout {
 public:
  struct Member;

  Layout(Scalar scalar);
  /// An array of `length` elements.
  Layout(Layout element, std::size_t length);
  /// A struct. As in C, each member starts at the next multiple of its alignment.
  Layout(std::string name, const std::vector<Member>& members);
  /// One of OpenCL's vector types, such as `float4`. `lanes` is 2, 4, 8 or 16.
  static Layout vector(Scalar scalar, std::size_t lanes);

  std::size_t bytes() const { return bytes_; }
  std::size_t alignment() const { return alignment_; }
  /// Where a struct's member starts.
  std::size_t offset_of(std::string_view member) const;
  /// OpenCL C for a kernel's sources, which defines this struct and those within it. The declarations of
  /// several layouts may be joined, even if they share structs.
  std::string declaration() const;

 private:
  /// Of the type, or of an array's innermost element.
  std::string name_;
  /// Such as `[2][3]`; empty unless this is an array.
  std::string extents_;
  /// Each struct's name and definition, those that others need first.
  std::vector<std::pair<std::string, std::string>> structs_;
  std::map<std::string, std::size_t, std::less<>> offsets_;
  std::size_t bytes_ = 0;
  std::size_t alignment_ = 1;
};

struct Layout::Member {
  std::string name;
  Layout layout;
};

/// The layout of a scalar, of a struct made by SPHAGNUM_STRUCT, or of a built-in array of either.
template <class T>
Layout layout_of() {
  if constexpr (std::is_array_v<T>) {
    return {layout_of<std::remove_extent_t<T>>(), std::extent_v<T>};
  } else if constexpr (std::is_arithmetic_v<T>) {
    static_assert(!std::is_same_v<T, bool> && !std::is_same_v<T, long double>,
                  "kernels have no bool or long double of a fixed size: use std::uint8_t or double");
    return scalar_of<T>;
  } else {
    return T::sphagnum_layout();
  }
}

/// An array with one struct in each row, for a kernel's pointer to that struct.
template <class T>
  requires std::is_trivially_copyable_v<T>
Array struct_array(const Device& device, const std::vector<T>& structs) {
  Array array(device, Scalar::uint8, structs.size(), sizeof(T));
  array.write_bytes(0, std::as_bytes(std::span(structs)));
  return array;
}

/// Throws unless each of the array's rows has `bytes` bytes.
void expect_struct_rows(const Array& array, std::size_t bytes);

/// Waits, and returns the struct in each row.
template <class T>
  requires std::is_trivially_copyable_v<T>
std::vector<T> read_structs(const Array& array) {
  expect_struct_rows(array, sizeof(T));
  std::vector<T> structs(array.size());
  array.read_bytes(0, std::as_writable_bytes(std::span(structs)));
  return structs;
}

}  // namespace sphagnum

/// Declares a struct of up to 64 members, and its layout:
///   SPHAGNUM_STRUCT(Body, (float, mass), (float[3], position), (Hinge[2], hinges));
#define SPHAGNUM_STRUCT(name, ...)                                        \
  struct name {                                                           \
    SPHAGNUM_EACH(SPHAGNUM_DECLARE_MEMBER, __VA_ARGS__)                   \
    static ::sphagnum::Layout sphagnum_layout() {                         \
      return {#name, {SPHAGNUM_EACH(SPHAGNUM_LIST_MEMBER, __VA_ARGS__)}}; \
    }                                                                     \
  }

// The rest is internal. A macro cannot call itself, so each further member is left for a later rescan.
#define SPHAGNUM_DECLARE_MEMBER(type, name) ::std::type_identity_t<type> name;
#define SPHAGNUM_LIST_MEMBER(type, name) ::sphagnum::Layout::Member{#name, ::sphagnum::layout_of<type>()},
#define SPHAGNUM_EACH(macro, ...) SPHAGNUM_RESCAN_64(SPHAGNUM_FIRST(macro, __VA_ARGS__, ))
#define SPHAGNUM_FIRST(macro, first, ...) \
  macro first __VA_OPT__(SPHAGNUM_LATER SPHAGNUM_CALL(macro, __VA_ARGS__))
#define SPHAGNUM_LATER() SPHAGNUM_FIRST
#define SPHAGNUM_CALL ()
#define SPHAGNUM_RESCAN_64(...) \
  SPHAGNUM_RESCAN_16(SPHAGNUM_RESCAN_16(SPHAGNUM_RESCAN_16(SPHAGNUM_RESCAN_16(__VA_ARGS__))))
#define SPHAGNUM_RESCAN_16(...) \
  SPHAGNUM_RESCAN_4(SPHAGNUM_RESCAN_4(SPHAGNUM_RESCAN_4(SPHAGNUM_RESCAN_4(__VA_ARGS__))))
#define SPHAGNUM_RESCAN_4(...) SPHAGNUM_RESCAN(SPHAGNUM_RESCAN(SPHAGNUM_RESCAN(SPHAGNUM_RESCAN(__VA_ARGS__))))
#define SPHAGNUM_RESCAN(...) __VA_ARGS__
