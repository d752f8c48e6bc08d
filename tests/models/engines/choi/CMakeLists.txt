obusim_tests(choi obusim_choi obusim_engine_conformance PkgConfig::GMP)
