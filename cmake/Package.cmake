# `cpack` makes one .deb of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Troika's maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The library, its C and C++ headers, and its files for CMake and pkg-config.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# The drivers are loaded at run time, and Troika works without them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(BUILD_SHARED_LIBS)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
else()
  # Whoever links the static library links these too.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libtbb-dev, libhwy-dev, libfmt-dev, g++ | libstdc++-dev")
endif()

include(CPack)
