# bramble_embed_brains(TARGET SYMBOL FILE...) compiles the files into the target as
# `const brm_source SYMBOL[]`, which ends with a NULL name. This file is also the script that does it.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(bramble_embed_brains target symbol)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -Dsymbol=${symbol} -Doutput=${output} "-Dfiles=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE ".." "0x\\0,\n" bytes "${hex}")
  string(APPEND arrays "static const unsigned char text_${index}[] = {\n${bytes}0};\n")
  string(APPEND entries "{\"${name}\", (const char *)text_${index}, sizeof text_${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${output}
  "#include <bramble/program.h>\n${arrays}const brm_source ${symbol}[] = {\n${entries}{0}};\n")
