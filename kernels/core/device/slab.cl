// For kernels with many arrays, since NVIDIA's driver spends 0.3 to 0.5 microseconds on each buffer of a
// launch. Small arrays lie in one buffer, the slab, and reach such a kernel as places in it. A kernel
// declares them with SLAB_ARRAY, ends its parameters with SLAB_PARAMETER, and opens each before its first
// use.

#if USES_SLAB
#define SLAB_ARRAY(type, name) global type *name, uint name##_slab_place
#define SLAB_PARAMETER , global char* whole_slab
#define OPEN_ARRAY(name) name = name ? name : (global void*)(whole_slab + name##_slab_place)
#else
#define SLAB_ARRAY(type, name) global type* restrict name
#define SLAB_PARAMETER
#define OPEN_ARRAY(name)
#endif
