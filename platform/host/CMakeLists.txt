obusim_library(host
    API host_interface.h
    PUBLIC obusim_obu
    PRIVATE obusim_host_window obusim_traffic)
