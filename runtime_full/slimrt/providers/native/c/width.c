/* What the planner must know of the vectors that the kernels were compiled for. */
#include "vector.h"

EXPORT int VARIANT(slimrt_lanes)(void) { return LANES; }
EXPORT int VARIANT(slimrt_registers)(void) { return REGISTERS; }
