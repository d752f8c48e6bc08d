obusim_tests(trust obusim_trust)
