obusim_tests(slots obusim_slots)
