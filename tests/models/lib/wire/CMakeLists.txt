obusim_tests(wire obusim_wire)
