// All that an entry point of another version has in common with today's.
extern "C" const int sphagnum_plugin = 999;
