obusim_library(firmware API firmware.h PUBLIC obusim_assembler PRIVATE obusim_picoblaze obusim_register_set obusim_rv32)
obusim_embed(obusim_firmware firmware_sources ${CMAKE_CURRENT_SOURCE_DIR} *.psm)
