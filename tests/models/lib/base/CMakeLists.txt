obusim_tests(base obusim_base)
