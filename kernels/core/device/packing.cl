// NVIDIA's driver spends 0.1 microseconds on each argument of a launch, and 0.3 to 0.5 on each buffer. That
// is more than a small scene's kernels take. So a kernel that runs often is written as
//
//   kernel void PACKED(name, (parameters)) {
//     UNPACK(name);
//
// On a device with a slab it then takes just two arguments: the slab, and a struct with its numbers and the
// places of its arrays. Images stay arguments of their own. The host writes the struct and the macros UNPACK_
// and IMAGES_, from a first build that only shows it the signatures. A launch with an array outside the slab
// uses the plain form.

#if defined(SHOWS_SIGNATURES)
#define PACKED(name, parameters) name##_signature parameters
#define UNPACK(name) return
#elif defined(PACKS_ARGUMENTS)
#define PACKED(name, parameters) name(global char* whole_slab, Packed_##name packed IMAGES_##name)
#define UNPACK(name) UNPACK_##name
#else
#define PACKED(name, parameters) name parameters
#define UNPACK(name)
#endif
