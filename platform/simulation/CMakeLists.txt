obusim_library(simulation
    API simulation.h
    PUBLIC obusim_config obusim_results
    PRIVATE obusim_assembler obusim_crypto obusim_firmware obusim_picoblaze obusim_register_set Threads::Threads)
