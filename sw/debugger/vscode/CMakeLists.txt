# obusim.vsix, which `code --install-extension` takes: a zip file of the extension and two lists of its content.
set(package ${CMAKE_CURRENT_BINARY_DIR}/package)
file(READ package.json description)
foreach(field name version publisher displayName)
    string(JSON extension_${field} GET "${description}" ${field})
endforeach()
configure_file(extension.vsixmanifest.in ${package}/extension.vsixmanifest @ONLY)
configure_file(content_types.xml "${package}/[Content_Types].xml" COPYONLY)
configure_file(package.json ${package}/extension/package.json COPYONLY)
configure_file(extension.js ${package}/extension/extension.js COPYONLY)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/obusim.vsix --format=zip
                        extension.vsixmanifest "[Content_Types].xml" extension/package.json extension/extension.js
                WORKING_DIRECTORY ${package} COMMAND_ERROR_IS_FATAL ANY)
