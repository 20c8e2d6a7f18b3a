# bramble_add_brains(TARGET FILE... [NAME name])
#
# Compiles each brain file to C, as a part of TARGET. For `guard.brain` the target can then include
# "guard_brain.h", whose names start with `guard_brain`. NAME, for one file, replaces both.
#
# BRAMBLE_COMMAND names the `bramble` to run. By default that is the package's or the subproject's
# own; when cross-compiling, the one on the PATH.
cmake_policy(VERSION 3.21)

function(bramble_add_brains target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" NAME "")
  list(LENGTH arg_UNPARSED_ARGUMENTS count)
  if(NOT TARGET ${target} OR count EQUAL 0 OR arg_KEYWORDS_MISSING_VALUES
     OR (DEFINED arg_NAME AND count GREATER 1))
    message(FATAL_ERROR "usage: bramble_add_brains(TARGET FILE...), or (TARGET FILE NAME name)")
  endif()
  get_target_property(home ${target} SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "Call bramble_add_brains() in ${home}, which adds ${target}: "
                        "CMake keeps the rule for a generated file to one folder.")
  endif()
  if(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "Brains are compiled to C: add C to the languages of project().")
  endif()

  if(NOT BRAMBLE_COMMAND AND TARGET bramble::command AND NOT CMAKE_CROSSCOMPILING)
    set(command bramble::command)
  else()
    find_program(BRAMBLE_COMMAND bramble PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
                 DOC "A `bramble` of this release that runs on this machine")
    if(NOT BRAMBLE_COMMAND)
      message(FATAL_ERROR "bramble_add_brains() needs a `bramble` that runs on this machine. "
                          "Put one on the PATH, or set BRAMBLE_COMMAND to its full path.")
    endif()
    set(command ${BRAMBLE_COMMAND})
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_brains)
  file(MAKE_DIRECTORY ${folder})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
  foreach(brain IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH brain NORMALIZE)
    if(DEFINED arg_NAME)
      set(name ${arg_NAME})
    else()
      cmake_path(GET brain STEM LAST_ONLY name)
      string(MAKE_C_IDENTIFIER ${name}_brain name)
    endif()
    get_property(taken TARGET ${target} PROPERTY BRAMBLE_BRAIN_NAMES)
    if(name IN_LIST taken OR NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
      message(FATAL_ERROR "${brain} cannot be `${name}` in ${target}. Add it in a call of its own, "
                          "with a NAME that is new and is a C identifier that starts with a letter.")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY BRAMBLE_BRAIN_NAMES ${name})

    set(stem ${folder}/${name})
    add_custom_command(OUTPUT ${stem}.c BYPRODUCTS ${stem}.h DEPFILE ${stem}.d
      COMMAND ${command} build ${brain} --output ${stem}.c --depfile ${stem}.d
      DEPENDS ${command} ${brain} COMMENT "Compiling the brain ${brain}" VERBATIM)
    target_sources(${target} PRIVATE ${stem}.c)
  endforeach()
endfunction()
