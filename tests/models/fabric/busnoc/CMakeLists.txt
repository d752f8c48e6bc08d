obusim_tests(busnoc obusim_busnoc)
