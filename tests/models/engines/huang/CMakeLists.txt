obusim_tests(huang obusim_huang obusim_engine_conformance PkgConfig::GMP)
