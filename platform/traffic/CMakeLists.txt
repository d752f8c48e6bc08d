obusim_library(traffic
    API input.h medium.h pki.h source.h station.h traffic.h COLD inputs pki
    PUBLIC obusim_files obusim_wire
    PRIVATE obusim_trust PkgConfig::PCAP EXPAT::EXPAT ZLIB::ZLIB Threads::Threads)
