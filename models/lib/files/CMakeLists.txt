obusim_library(files PUBLIC obusim_base PRIVATE ZLIB::ZLIB)
