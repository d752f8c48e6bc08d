obusim_tests(lattice obusim_lattice)
