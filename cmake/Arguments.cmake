# Internal. The arguments that ubft_verilate() and ubft_add_simulator() share.

# Sets `rtl_keywords` to the keywords that describe RTL. Each keyword takes a list.
macro(_ubft_rtl_keywords)
  set(rtl_keywords SOURCES INCLUDE_DIRS DEFINES PARAMETERS VERILATOR_OPTIONS EMPTY_MODULES)
endmacro()

# Whether an item in a keyword's list can only be a misspelled keyword. Telling that for a module's
# name needs the RTL, so sim/build/main.cpp decides that case.
function(_ubft_is_stray result keyword item before)
  set(stray FALSE)
  if(keyword MATCHES "SOURCES|INCLUDE_DIRS")
    if(item MATCHES "^[A-Za-z_]+$" AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${item}")
      set(stray TRUE)
    endif()
  elseif(keyword MATCHES "DEFINES|PARAMETERS")
    if(NOT item MATCHES "=|^$")
      set(stray TRUE)
    endif()
  elseif(keyword STREQUAL VERILATOR_OPTIONS)
    if(item MATCHES "^[A-Z_]+$" AND NOT before MATCHES "^--")
      set(stray TRUE)
    endif()
  endif()
  set(${result} ${stray} PARENT_SCOPE)
endfunction()

# Fails if the caller's parsed arguments, arg_*, include an unknown one. After `caller`, pass the
# keywords that the caller takes besides those for RTL.
function(_ubft_refuse_unknown_arguments caller)
  _ubft_rtl_keywords()
  set(unknown ${arg_UNPARSED_ARGUMENTS})
  set(hint "")
  foreach(keyword IN LISTS rtl_keywords)
    set(before "")
    foreach(item IN LISTS arg_${keyword})
      _ubft_is_stray(stray ${keyword} "${item}" "${before}")
      if(stray)
        list(APPEND unknown "${item}")
        if(keyword MATCHES "DEFINES|PARAMETERS")
          set(hint " Each of ${keyword} is written NAME=VALUE.")
        endif()
      endif()
      set(before "${item}")
    endforeach()
  endforeach()
  if(NOT "${unknown}" STREQUAL "")
    list(GET unknown 0 first)
    string(JOIN ", " known ${ARGN} ${rtl_keywords})
    message(FATAL_ERROR "${caller}: unknown argument '${first}'. The keywords are ${known}.${hint}")
  endif()
endfunction()

# Writes the caller's parsed arguments to `file`, for sim/build/request.cpp. Sets `sources` to the
# absolute paths of its SOURCES.
function(_ubft_write_request file)
  _ubft_rtl_keywords()
  set(text "VERILATOR ${VERILATOR_BIN}\nBASE ${CMAKE_CURRENT_SOURCE_DIR}\n")
  set(sources "")
  foreach(keyword TOP CLASS CORE TIMERS PLANTED ENGINE REPLICAS OPTIONS ${rtl_keywords})
    foreach(items IN LISTS arg_${keyword})
      # A list may have been passed in quotes, but a path may have a semicolon too.
      cmake_path(ABSOLUTE_PATH items OUTPUT_VARIABLE path)
      string(REPLACE "$<1:$>" "$" path "${path}")  # how a path holds "$<"
      if(EXISTS "${path}")
        string(REPLACE ";" "\\;" items "${items}")
      endif()
      foreach(item IN LISTS items)
        string(APPEND text "${keyword} ${item}\n")
        # Build tools cannot take a path with a bracket or a semicolon here. They learn of such
        # files from the depfile.
        if(keyword STREQUAL SOURCES AND NOT item MATCHES "[];[]")
          cmake_path(ABSOLUTE_PATH item)
          list(APPEND sources "${item}")
        endif()
      endforeach()
    endforeach()
  endforeach()
  file(GENERATE OUTPUT ${file} CONTENT "${text}")
  set(sources "${sources}" PARENT_SCOPE)
endfunction()
