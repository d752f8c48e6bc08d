obusim_library(traffic
    API pki.h source.h traffic.h traffic_params.h
    PUBLIC obusim_files obusim_wire
    PRIVATE PkgConfig::PCAP EXPAT::EXPAT ZLIB::ZLIB Threads::Threads)
