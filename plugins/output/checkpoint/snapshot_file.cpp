#include "snapshot_file.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <sphagnum/output_folder.hpp>

namespace sphagnum {
namespace {

constexpr std::uint64_t checkpoint_format = 1;
constexpr std::streamsize seal_bytes = 512;

struct Hdf5Failure : std::exception {};

template <class Result>
Result checked(Result result) {
  if (result < 0) throw Hdf5Failure();
  return result;
}

/// Any of HDF5's objects, open for as long as this lives.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor): it stands for its id.

 private:
  hid_t id_;
};

/// Keeps HDF5 from printing, and gives the host its own handler back. Only one thread has one at a time,
/// since not every build of HDF5 is safe for more.
class Quiet {
 public:
  Quiet() {
    H5Eget_auto2(H5E_DEFAULT, &handler_, &data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Quiet(const Quiet&) = delete;
  Quiet& operator=(const Quiet&) = delete;
  ~Quiet() { H5Eset_auto2(H5E_DEFAULT, handler_, data_); }

 private:
  static inline std::mutex turn;
  std::scoped_lock<std::mutex> lock_{turn};
  H5E_auto2_t handler_ = nullptr;
  void* data_ = nullptr;
};

/// In the order of Scalar.
std::array<hid_t, 10> scalar_types() {
  return {H5T_NATIVE_INT8,   H5T_NATIVE_UINT8, H5T_NATIVE_INT16,  H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
          H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
}

/// The text for the block that HDF5 leaves free at the start of the file: the length and CRC-32 of all the
/// rest. HDF5's own checksums would not do, since it can crash on a damaged file, and they pass a block of
/// zeros.
std::string seal_for(std::uint64_t bytes, uLong checksum) {
  std::string seal = fmt::format("Sphagnum checkpoint\nbytes {}\ncrc32 {:08x}\n", bytes, checksum);
  seal.resize(seal_bytes);
  return seal;
}

uLong checksum_of(std::string_view bytes, uLong before = 0) {
  return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string seal_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(seal_bytes);
  std::uint64_t bytes = 0;
  uLong checksum = 0;
  for (std::string part(1U << 20U, '\0'); file.read(part.data(), std::ssize(part)).gcount() > 0;) {
    bytes += static_cast<std::uint64_t>(file.gcount());
    checksum = checksum_of({part.data(), static_cast<std::size_t>(file.gcount())}, checksum);
  }
  if (file.bad())
    throw Error(fmt::format("cannot read '{}': {}", path.string(), std::generic_category().message(errno)));
  return seal_for(bytes, checksum);
}

void write_attribute(hid_t object, const char* name, std::uint64_t number) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(object, name, H5T_STD_U64LE, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, H5T_NATIVE_UINT64, &number));
}

std::uint64_t read_attribute(hid_t object, const char* name) {
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) throw Hdf5Failure();
  std::uint64_t number = 0;
  checked(H5Aread(attribute, H5T_NATIVE_UINT64, &number));
  return number;
}

void set_access(hid_t access) {
  // The first format with compact groups, and one that every reader knows.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  // The output folder has a lock already, and many cluster file systems refuse HDF5's.
  checked(H5Pset_file_locking(access, false, true));
}

/// Makes HDF5 write a file into `image`, which grows by `increment` bytes at a time, and not to disk.
void write_to_memory(hid_t access, std::string& image, std::size_t increment) {
  checked(H5Pset_fapl_core(access, increment, false));
  H5FD_file_image_callbacks_t callbacks{
      .image_realloc = [](void*, std::size_t size, H5FD_file_image_op_t, void* bytes) noexcept -> void* {
        try {
          static_cast<std::string*>(bytes)->resize(size);
        } catch (const std::bad_alloc&) {
          return nullptr;
        }
        return static_cast<std::string*>(bytes)->data();
      },
      .image_free = [](void*, H5FD_file_image_op_t, void*) -> herr_t { return 0; },
      .udata_copy = [](void* bytes) { return bytes; },
      .udata_free = [](void*) -> herr_t { return 0; },
      .udata = &image};
  checked(H5Pset_file_image_callbacks(access, &callbacks));
}

void write_value(hid_t file, const std::string& name, const Snapshot::Value& value) {
  const auto components = static_cast<hsize_t>(value.components);
  const std::array<hsize_t, 2> shape{value.bytes.size() / bytes_of(value.scalar) / components, components};
  const Handle space(H5Screate_simple(components == 1 ? 1 : 2, shape.data(), nullptr));
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  checked(H5Pset_char_encoding(links, H5T_CSET_UTF8));
  const hid_t type = scalar_types().at(static_cast<std::size_t>(value.scalar));
  const Handle set(H5Dcreate2(file, name.c_str(), type, space, links, H5P_DEFAULT, H5P_DEFAULT));
  if (!value.bytes.empty()) checked(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, value.bytes.data()));
}

Snapshot::Value read_value(hid_t set, std::uintmax_t file_bytes) {
  const Handle space(H5Dget_space(set));
  std::array<hsize_t, H5S_MAX_RANK> shape{0, 1};
  const Handle type(H5Dget_type(set));
  const std::array types = scalar_types();
  const auto* known = std::ranges::find_if(types, [&](hid_t other) { return H5Tequal(type, other) > 0; });
  if (checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr)) > 2 || known == types.end() ||
      shape[1] == 0 || shape[1] > file_bytes || shape[0] > file_bytes / shape[1])
    throw Hdf5Failure();
  Snapshot::Value value{static_cast<Scalar>(known - types.begin()), static_cast<int>(shape[1])};
  value.bytes.resize(static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(space))) *
                     bytes_of(value.scalar));
  if (!value.bytes.empty()) checked(H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, value.bytes.data()));

  return value;
}

herr_t note_name(hid_t /*group*/, const char* name, const H5L_info_t* link, void* names) {
  if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

/// The bytes of the file, with no seal yet. HDF5 must not write them itself: after a `write` or `close` that
/// fails, as on a full disk, it crashes at exit.
std::string image_of(const std::filesystem::path& path, const Snapshot& snapshot) try {
  std::size_t room = 1U << 16U;
  for (const auto& entry : snapshot.values) room += entry.second.bytes.size() + 2048;
  std::string image;
  std::size_t used = 0;
  {
    const Quiet quiet;
    const Handle creation(H5Pcreate(H5P_FILE_CREATE));
    checked(H5Pset_userblock(creation, seal_bytes));
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    set_access(access);
    write_to_memory(access, image, room);
    // Under a name that no file has, since HDF5 would first read one that did.
    const Handle file(H5Fcreate((path / "image").c_str(), H5F_ACC_TRUNC, creation, access));
    write_attribute(file, "format", checkpoint_format);
    for (const auto& [name, value] : snapshot.values) write_value(file, name, value);
    checked(H5Fflush(file, H5F_SCOPE_LOCAL));
    used = static_cast<std::size_t>(seal_bytes + checked(H5Fget_file_image(file, nullptr, 0)));
  }
  image.resize(used);
  return image;
} catch (const Hdf5Failure&) {
  throw Error(fmt::format("cannot write '{}': HDF5 could not lay it out in memory", path.string()));
}

}  // namespace

void write_snapshot_file(const std::filesystem::path& path, const Snapshot& snapshot) {
  std::string image = image_of(path, snapshot);
  const std::string_view contents = std::string_view(image).substr(seal_bytes);
  std::ranges::copy(seal_for(contents.size(), checksum_of(contents)), image.begin());
  std::ofstream file(path, std::ios::binary);
  write_checked(file, image, path);
  close_checked(file, path);
}

std::optional<Snapshot> read_snapshot_file(const std::filesystem::path& path) try {
  std::ifstream start(path, std::ios::binary);
  if (!start)
    throw InputError({path.string()},
                     fmt::format("cannot read this checkpoint: {}", std::generic_category().message(errno)));
  std::string seal(seal_bytes, '\0');
  if (!start.read(seal.data(), seal_bytes) || seal != seal_of(path)) return {};
  const Quiet quiet;
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  set_access(access);
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  if (const std::uint64_t format = read_attribute(file, "format"); format > checkpoint_format) {
    throw InputError({path.string()}, fmt::format("this checkpoint has the format {}, and this version reads "
                                                  "up to {}; resume it with a later Sphagnum",
                                                  format, checkpoint_format));
  }
  std::vector<std::string> names;
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note_name, &names));
  Snapshot snapshot;
  for (const std::string& name : names) {
    const Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(object) == H5I_DATASET)
      snapshot.values[name] = read_value(object, std::filesystem::file_size(path));
  }

  return snapshot;
} catch (const Hdf5Failure&) {
  return {};
}

}  // namespace sphagnum
