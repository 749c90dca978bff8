# find_package(pyfluency) gives pyfluency::pyfluency_static, and pyfluency::pyfluency, which is the
# shared library where the target has one.
get_filename_component(_pyfluency "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET pyfluency::pyfluency)
  add_library(pyfluency::pyfluency_static STATIC IMPORTED)
  set_target_properties(pyfluency::pyfluency_static PROPERTIES
    IMPORTED_LOCATION "${_pyfluency}/lib/libpyfluency.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_pyfluency}/include"
    INTERFACE_LINK_LIBRARIES "$<$<NOT:$<PLATFORM_ID:Windows>>:m>")

  if("@SHARED@" MATCHES "\\.(so|dylib|dll)$")
    add_library(pyfluency::pyfluency SHARED IMPORTED)
    set_target_properties(pyfluency::pyfluency PROPERTIES
      IMPORTED_LOCATION "${_pyfluency}/lib/@SHARED@"
      IMPORTED_IMPLIB "${_pyfluency}/lib/pyfluency.lib"
      INTERFACE_INCLUDE_DIRECTORIES "${_pyfluency}/include")
  else()
    add_library(pyfluency::pyfluency INTERFACE IMPORTED)
    set_target_properties(pyfluency::pyfluency PROPERTIES
      INTERFACE_LINK_LIBRARIES pyfluency::pyfluency_static)
  endif()
endif()
