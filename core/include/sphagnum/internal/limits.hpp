#pragma once
// How large input may be. Each limit is far above real use, and keeps a mistake from taking minutes or all of
// the memory. docs/scenes.md states them.
#include <filesystem>
#include <sphagnum/error.hpp>

namespace sphagnum {
namespace limits {

/// Of a scene, a term file, a manifest, or a kernel with all that it includes.
constexpr std::size_t source_bytes = 1'000'000;
/// Of a table, a point file or a mesh.
constexpr std::uintmax_t data_bytes = 8'000'000'000;
/// Of `#include` lines that a kernel meets.
constexpr std::size_t includes = 1000;
constexpr std::size_t yaml_depth = 64;
constexpr std::size_t keys_in_map = 2000;
/// Of the copies that anchors and aliases make in memory.
constexpr std::size_t aliased_bytes = 32'000'000;
/// Of a formula, or of the statements under one key.
constexpr std::size_t formula_bytes = 65'536;
/// Keeps recursion well within any thread's stack.
constexpr int formula_depth = 400;
/// Scalar operations, after vectors and matrices are written out.
constexpr std::size_t formula_operations = 20'000;
constexpr std::size_t table_columns = 2000;
/// In the box around a sphere or cylinder.
constexpr double lattice_sites = 1e10;
/// Of a name that also names files, which leaves room for their endings.
constexpr std::size_t name_bytes = 200;

}  // namespace limits

/// As `read_file`, for the files that `limits::source_bytes` bounds.
std::string read_source(const std::filesystem::path& path, const Location& named_at = {});

}  // namespace sphagnum
