obusim_library(files PUBLIC obusim_base PRIVATE OpenSSL::Crypto ZLIB::ZLIB)
