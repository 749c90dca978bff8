# Builds libpyfluency_jni, with libpyfluency inside it. It suits the Android NDK and a desktop JDK.
cmake_minimum_required(VERSION 3.19)
project(pyfluency_jni C)
include("${CMAKE_CURRENT_LIST_DIR}/../lib/cmake/pyfluency/pyfluencyConfig.cmake")
add_library(pyfluency_jni SHARED pyfluency_jni.c)
target_link_libraries(pyfluency_jni pyfluency::pyfluency_static)

if(ANDROID)
  # Android 15 may use pages of 16 KB, and then loads no library that is aligned to fewer.
  target_link_options(pyfluency_jni PRIVATE -Wl,-z,max-page-size=16384)
else()
  if(NOT APPLE AND NOT DEFINED ENV{JAVA_HOME})
    find_program(JAVAC javac REQUIRED)
    file(REAL_PATH "${JAVAC}" JAVAC)
    get_filename_component(JAVA_HOME "${JAVAC}/../.." ABSOLUTE)
  endif()
  find_package(JNI) # reports a JDK without AWT as not found, but still finds its headers
  target_include_directories(pyfluency_jni PRIVATE ${JAVA_INCLUDE_PATH} ${JAVA_INCLUDE_PATH2})
endif()
