obusim_library(crypto
    API curve.h ec_job.h number.h prime_field.h sha2.h
    PUBLIC obusim_base OpenSSL::Crypto
    PRIVATE PkgConfig::GMP)
