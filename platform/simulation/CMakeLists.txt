obusim_library(simulation
    API simulation.h COLD .
    PUBLIC obusim_config obusim_results
    PRIVATE obusim_controller obusim_crypto obusim_register_set Threads::Threads)
