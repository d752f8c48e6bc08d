#pragma once

#include <systemc>

// SystemC 2.3 needs SC_HAS_PROCESS in a module with processes, and 3.0 warns of it.
#if SC_VERSION_MAJOR < 3
#define OBU_HAS_PROCESS(module) SC_HAS_PROCESS(module)
#else
#define OBU_HAS_PROCESS(module) static_assert(true)
#endif
