obusim_library(host_window PUBLIC obusim_base)
