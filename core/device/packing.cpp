#include "packing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sphagnum/error.hpp>

#include "embedded/kernels/core/device/packing.cl.hpp"

namespace sphagnum {

Source packing_macros(bool packs) {
  // Its name is what asks for the packed form.
  return {packs ? embedded::packing_cl.name : "plain arguments", embedded::packing_cl.text};
}

std::string lay_out_packed(Kernel::Compiled& kernel) {
  std::string members;
  std::string unpacking;
  std::string images;
  std::size_t image_index = 2;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    const auto& [name, type, is_pointer, is_const] = kernel.parameters[k];
    Kernel::Compiled::Slot& slot = kernel.slots[k];
    if (slot.is_image) {
      slot.offset = image_index++;
      images += fmt::format(", read_only image1d_buffer_t {}", name);
      continue;
    }
    if (!is_pointer && (!slot.scalar || type.ends_with('3')))
      throw Error(
          fmt::format("the kernel {} cannot have '{}' packed, since it is a {}", kernel.name, name, type));
    // A vector goes as an array of scalars, since drivers differ in how they align a struct with vectors.
    const Scalar scalar = is_pointer ? Scalar::uint32 : *slot.scalar;
    const std::size_t width = is_pointer ? 1 : slot.width;
    alignment = std::max(alignment, bytes_of(scalar));
    slot.offset = (bytes + bytes_of(scalar) - 1) / bytes_of(scalar) * bytes_of(scalar);
    bytes = slot.offset + width * bytes_of(scalar);
    members += fmt::format(" {} member{}[{}];", name_of(scalar), k, width);
    std::vector<std::string> parts(width);
    for (std::size_t part = 0; part < width; ++part)
      parts[part] = fmt::format("packed.member{}[{}]", k, part);
    unpacking += is_pointer ? fmt::format(" global {0}{1}* {2} = (global {1}*)(whole_slab + {3});",
                                          is_const ? "const " : "", type, name, parts[0])
                            : fmt::format(" {0} {1} = ({0})({2});", type, name, fmt::join(parts, ", "));
  }
  kernel.packed.resize((bytes + alignment - 1) / alignment * alignment);
  return fmt::format("typedef struct {{{1} }} Packed_{0};\n#define UNPACK_{0}{2}\n#define IMAGES_{0} {3}\n",
                     kernel.name, members, unpacking, images);
}

}  // namespace sphagnum
