obusim_library(gdb COLD . PUBLIC obusim_controller obusim_rv32 PRIVATE obusim_debugger obusim_register_set)
