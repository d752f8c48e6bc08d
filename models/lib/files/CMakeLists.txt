obusim_library(files COLD . PUBLIC obusim_base PRIVATE OpenSSL::Crypto ZLIB::ZLIB)
