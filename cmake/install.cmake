include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/shared.cmake)

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/bramble/*.h)
set(generated ${PROJECT_BINARY_DIR}/package)
find_package(Threads QUIET)

# The static libraries of the core and the add-ons, and the Lua modules.
set(libraries bramble)
set(modules)
foreach(part IN LISTS BRAMBLE_PARTS)
  if(part MATCHES "^addons/")
    get_directory_property(targets DIRECTORY ${part} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      if(type STREQUAL STATIC_LIBRARY)
        list(APPEND libraries ${target})
      elseif(type STREQUAL MODULE_LIBRARY)
        list(APPEND modules ${target})
      endif()
    endforeach()
  endif()
endforeach()

# An installed target must not name one that pkg-config made for this build, nor a folder here.
function(make_relocatable target)
  get_target_property(needs ${target} INTERFACE_LINK_LIBRARIES)
  set(links)
  foreach(need IN LISTS needs)
    if(need MATCHES "PkgConfig::[^>]+")
      get_target_property(files ${CMAKE_MATCH_0} INTERFACE_LINK_LIBRARIES)
      list(TRANSFORM files REPLACE "^.*/lib([^/]+)\\.(so|a|dylib)$" "\\1")
      list(TRANSFORM files REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
      list(APPEND links "$<BUILD_INTERFACE:${need}>" ${files})
    elseif(need)
      list(APPEND links ${need})
    endif()
  endforeach()
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${links})
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  if(folders)
    list(TRANSFORM folders REPLACE "^/.*" "$<BUILD_INTERFACE:\\0>")
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folders})
    set_property(TARGET ${target} PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  endif()
endfunction()

function(install_library target)
  string(REGEX REPLACE "^bramble_" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT bramble INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

function(install_pkg_config target)
  string(REPLACE "_" "-" package ${target})
  set(requires "bramble = ${PROJECT_VERSION}")
  set(libs "-l${target}")
  if(target STREQUAL bramble)
    set(requires "")
    # With the run path, a program finds the shared library under any prefix.
    set(libs "-L\${libdir} -Wl,-rpath,\${libdir} -lbramble -lm")
  endif()
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
             OUTPUT_VARIABLE includedir)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bramble.pc.in ${generated}/${package}.pc @ONLY)
  install(FILES ${generated}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# A library with no header of its own is a part of others.
set(public_libraries)
foreach(library IN LISTS libraries)
  string(REGEX REPLACE "^bramble_" "" name ${library})
  if(EXISTS ${PROJECT_SOURCE_DIR}/include/bramble/${name}.h)
    list(APPEND public_libraries ${library})
    install_pkg_config(${library})
  endif()
  make_relocatable(${library})
  install_library(${library})
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  bramble_add_shared("${public_libraries}" "${public_headers}" ${generated}/exports.map)
  foreach(library IN LISTS public_libraries)
    install_library(${library}_shared)
  endforeach()
endif()

foreach(module IN LISTS modules)
  string(REGEX REPLACE "^bramble_lua(.*)_module$" "\\1" version ${module})
  install(TARGETS ${module} DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/${version})
endforeach()

install(DIRECTORY include/bramble DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bramble)
install(EXPORT bramble NAMESPACE bramble:: FILE bramble-targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(${generated}/bramble-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/bramble-config.cmake cmake/brains.cmake
              ${generated}/bramble-config-version.cmake DESTINATION ${config_folder})

if(CMAKE_HOST_UNIX)
  file(GLOB_RECURSE core_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c src/*.h
       include/bramble/internal/*.h)
  set(pair_folder ${PROJECT_BINARY_DIR}/pair/bramble)
  set(pair ${pair_folder}/bramble.c ${pair_folder}/bramble.h)
  file(MAKE_DIRECTORY ${pair_folder})
  add_custom_command(OUTPUT ${pair} COMMENT "Generating the two-file pair"
    COMMAND awk -v out=${pair_folder} -f cmake/amalgamate.awk ${core_files}
    DEPENDS cmake/amalgamate.awk ${core_files} ${public_headers}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  add_custom_target(pair ALL DEPENDS ${pair})
  # Fails if two headers use one name.
  add_test(NAME pair COMMAND ${CMAKE_C_COMPILER} -std=c11 -fsyntax-only ${pair_folder}/bramble.c)
  install(FILES ${pair} DESTINATION ${CMAKE_INSTALL_DATADIR}/bramble)
endif()

if(TARGET bramble-cli)
  add_custom_command(OUTPUT ${generated}/bramble.1
    COMMAND ${PROJECT_SOURCE_DIR}/cli/manual.sh $<TARGET_FILE:bramble-cli> ${generated}/bramble.1
    DEPENDS bramble-cli cli/manual.sh VERBATIM)
  add_custom_target(manual ALL DEPENDS ${generated}/bramble.1)
  install(TARGETS bramble-cli EXPORT bramble)
  install(FILES ${generated}/bramble.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES cli/completion.sh RENAME bramble
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The Bramble maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
