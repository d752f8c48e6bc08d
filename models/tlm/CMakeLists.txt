obusim_library(tlm API noc_map.h packet.h PUBLIC obusim_trust SystemC::systemc)
