# The dependencies that need pkg-config, for this build and for users of the installed package.
# The includer sets obusim_find_mode to REQUIRED, QUIET or nothing.
pkg_check_modules(GMP ${obusim_find_mode} IMPORTED_TARGET GLOBAL gmpxx gmp)
pkg_check_modules(PCAP ${obusim_find_mode} IMPORTED_TARGET GLOBAL libpcap)
pkg_check_modules(ELFUTILS ${obusim_find_mode} IMPORTED_TARGET GLOBAL libdw libelf)

if(NOT TARGET SystemC::systemc)
    find_package(SystemCLanguage CONFIG QUIET)
endif()
# Debian ships only a pkg-config file.
if(NOT TARGET SystemC::systemc)
    pkg_check_modules(SYSTEMC ${obusim_find_mode} IMPORTED_TARGET GLOBAL systemc)
    if(SYSTEMC_FOUND)
        # No alias, because an export would name the target behind it.
        add_library(SystemC::systemc INTERFACE IMPORTED GLOBAL)
        target_link_libraries(SystemC::systemc INTERFACE PkgConfig::SYSTEMC)
    endif()
endif()
