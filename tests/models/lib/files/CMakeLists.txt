obusim_tests(files obusim_files)
