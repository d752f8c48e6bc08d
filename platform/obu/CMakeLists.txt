obusim_library(obu
    API obu.h obu_params.h security_module.h
    COLD .
    PUBLIC obusim_engine obusim_tlm
    PRIVATE obusim_busnoc obusim_controller obusim_endpoints obusim_firmware obusim_register_set obusim_units)
