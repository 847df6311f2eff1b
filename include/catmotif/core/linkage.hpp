#pragma once

/// Marks a function behind which a large engine lies. It is inline, like all others, unless CATMOTIF_COMPILED is
/// defined: the headers then only declare it, and `catmotif/compiled.cpp` defines it once for the whole program.
#ifdef CATMOTIF_COMPILED
#define CATMOTIF_ENTRY
#else
#define CATMOTIF_ENTRY inline
#endif
