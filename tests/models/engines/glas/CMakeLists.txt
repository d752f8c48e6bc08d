obusim_tests(glas obusim_glas obusim_engine_conformance PkgConfig::GMP)
