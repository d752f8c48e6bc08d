obusim_tests(crypto obusim_crypto obusim_engine_conformance OpenSSL::Crypto PkgConfig::GMP Threads::Threads)
