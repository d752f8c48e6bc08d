# The small units share one program, since each would take longer to link than to run.
obusim_tests(units obusim_slots obusim_units OpenSSL::Crypto)
