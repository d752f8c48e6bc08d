obusim_tests(host obusim_host obusim_ecdsa obusim_firmware obusim_traffic)
# As C++, so that it gets the build's sanitizers. tests/system/test_host.py compiles it as C.
set(driver ${PROJECT_SOURCE_DIR}/sw/driver/obu_host.c)
set_source_files_properties(${driver} PROPERTIES LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(host_tests PRIVATE ${driver})
