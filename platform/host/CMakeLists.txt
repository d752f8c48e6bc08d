obusim_library(host
    API host_interface.h host_processor.h
    PUBLIC obusim_obu
    PRIVATE obusim_host_window obusim_rv32 obusim_traffic)
