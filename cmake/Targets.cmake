# For every target of the project's own. Its users see include/ alone, and it the whole tree.
function(obusim_set_options target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                           $<$<BOOL:${OBUSIM_WERROR}>:-Werror>)
    # GCC takes a source that a unity file includes for a header, and warns of its file-local types.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    # GCC would otherwise spend a twentieth of its time on collecting its garbage.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
    # Most of a source's time goes to the headers of SystemC and the standard library, so they are read once.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${OBUSIM_UNITY} UNITY_BUILD_BATCH_SIZE 48)
endfunction()

# Without these, each batch would spend its first seconds on the same headers.
function(obusim_precompile_headers)
    set(headers algorithm array chrono cmath deque filesystem fmt/core.h functional list map memory mutex optional
                set sstream string unordered_map variant vector)
    set(source ${PROJECT_BINARY_DIR}/no_code.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "")
    foreach(kind plain kernel)
        set(target obusim_${kind}_headers)
        add_library(${target} OBJECT EXCLUDE_FROM_ALL ${source})
        target_link_libraries(${target} PRIVATE fmt::fmt)
        if(kind STREQUAL kernel)
            list(APPEND headers systemc tlm)
            target_link_libraries(${target} PRIVATE SystemC::systemc)
            target_compile_definitions(${target} PRIVATE SC_INCLUDE_DYNAMIC_PROCESSES)
        endif()
        list(TRANSFORM headers REPLACE ".+" "<\\0>" OUTPUT_VARIABLE includes)
        target_precompile_headers(${target} PRIVATE ${includes})
        obusim_make_relocatable(${target})
    endforeach()
endfunction()

# Fit for a shared object. No one replaces its functions there, so they may still be inlined.
function(obusim_make_relocatable target)
    target_compile_options(${target} PRIVATE -fPIC -fno-semantic-interposition -fno-plt)
endfunction()

# obusim_use_headers(TARGET libs...): gives it SystemC's too if one of the libraries does.
function(obusim_use_headers target)
    set(kind plain)
    foreach(library ${ARGN})
        if(TARGET ${library})
            get_target_property(headers ${library} OBUSIM_HEADERS)
            if(library STREQUAL SystemC::systemc OR headers STREQUAL kernel)
                set(kind kernel)
            endif()
        endif()
    endforeach()
    set_target_properties(${target} PROPERTIES OBUSIM_HEADERS ${kind})
    obusim_make_relocatable(${target})
    if(TARGET obusim_${kind}_headers)
        target_precompile_headers(${target} REUSE_FROM obusim_${kind}_headers)
    endif()
endfunction()

# For code that runs before or after a simulation, or at a person's pace. It compiles sooner. Below -O1, its
# copies of inline functions, which the linker may choose for everyone, would slow the simulation.
function(obusim_optimise_lightly target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# For a program that runs the SystemC kernel. Does nothing unless the flags ask for AddressSanitizer.
function(obusim_add_sanitizer_hooks target)
    if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,-]*address")
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/sanitizers/coroutine_hooks.cpp)
        target_link_options(${target} PRIVATE LINKER:--wrap=__asan_handle_no_return)
    endif()
endfunction()

# obusim_library(NAME [API headers...] [COLD folders...] [PUBLIC libs...] [PRIVATE libs...]): the target
# obusim_NAME, which users know as obusim::NAME, from the sources in and below this folder. API names its headers
# in include/obusim, COLD the folders to optimise lightly, and PUBLIC is for what its headers include.
function(obusim_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "API;COLD;PUBLIC;PRIVATE")
    set(targets obusim_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    if(arg_COLD AND NOT arg_COLD STREQUAL ".")
        list(TRANSFORM arg_COLD APPEND /*.cpp)
        file(GLOB_RECURSE cold_sources ${arg_COLD})
        list(REMOVE_ITEM sources ${cold_sources})
        add_library(obusim_${name}_cold OBJECT ${cold_sources})
        list(APPEND sources $<TARGET_OBJECTS:obusim_${name}_cold>)
        list(APPEND targets obusim_${name}_cold)
    endif()
    add_library(obusim_${name} STATIC ${sources})
    add_library(obusim::${name} ALIAS obusim_${name})
    set_target_properties(obusim_${name} PROPERTIES EXPORT_NAME ${name} OBUSIM_API "${arg_API}")
    set_property(GLOBAL APPEND PROPERTY OBUSIM_LIBRARIES obusim_${name})
    foreach(target ${targets})
        target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
        obusim_set_options(${target})
        obusim_use_headers(${target} ${arg_PUBLIC} ${arg_PRIVATE})
    endforeach()
    if(arg_COLD)
        list(GET targets -1 cold_target)
        obusim_optimise_lightly(${cold_target})
    endif()
endfunction()

# obusim_embed(TARGET FUNCTION DIRECTORY GLOB...): builds the matching text files into TARGET, which
# declares `const std::vector<EmbeddedFile>& FUNCTION()` in namespace obu.
function(obusim_embed target function directory)
    list(TRANSFORM ARGN PREPEND ${directory}/)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DDIRECTORY=${directory} "-DFILES=${files}"
                -DOUTPUT=${output} -P ${script}
        DEPENDS ${files} ${script} VERBATIM)
    target_sources(${target} PRIVATE ${output})
    # The linter reads the batches before anything is generated.
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Writes each target's folder and links to a JSON file, for the test of the direction of dependencies.
function(obusim_describe_targets file)
    get_property(libraries GLOBAL PROPERTY OBUSIM_LIBRARIES)
    foreach(target ${libraries} obusim)
        set(fields)
        foreach(property SOURCE_DIR OBUSIM_API LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
            get_property(value TARGET ${target} PROPERTY ${property})
            if(property STREQUAL SOURCE_DIR)
                file(RELATIVE_PATH value ${PROJECT_SOURCE_DIR} ${value})
            endif()
            string(REPLACE ";" " " value "${value}")
            list(APPEND fields "\"${property}\": \"${value}\"")
        endforeach()
        list(JOIN fields ", " fields)
        list(APPEND entries "\"${target}\": {${fields}}")
    endforeach()
    list(JOIN entries ",\n" entries)
    file(WRITE ${file} "{\n${entries}\n}\n")
endfunction()
