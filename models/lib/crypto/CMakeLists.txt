obusim_library(crypto
    API curve.h ec_job.h hash.h number.h prime_field.h scheme.h
    PUBLIC obusim_base OpenSSL::Crypto
    PRIVATE PkgConfig::GMP)
