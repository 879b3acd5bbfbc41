# Built by pip (through scikit-build-core) and by colcon. It needs nothing from ROS.
cmake_minimum_required(VERSION 3.22)
project(daslam_native LANGUAGES CXX)

option(DASLAM_WERROR "Treat compiler warnings as errors" ON)
option(DASLAM_PYTHON "Build the Python module too" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

find_package(Threads REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)

# The -f flags let loops vectorise without changing any result.
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${DASLAM_WERROR}>:-Werror>
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)

set(DASLAM_SANITIZE "" CACHE STRING "What to pass to -fsanitize")
if(DASLAM_SANITIZE)
  add_compile_options(-fsanitize=${DASLAM_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${DASLAM_SANITIZE})
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(daslam_core STATIC ${core_sources})
target_include_directories(daslam_core PUBLIC core)
target_link_libraries(daslam_core PUBLIC Eigen3::Eigen Threads::Threads)
target_precompile_headers(daslam_core PRIVATE <Eigen/Core> <Eigen/LU> <memory> <optional>)

include(CTest)
set(results ${CMAKE_BINARY_DIR}/test_results)
if(BUILD_TESTING AND NOT SKBUILD)
  find_package(GTest REQUIRED)
  add_executable(test_core test/test_core.cpp)
  target_link_libraries(test_core PRIVATE daslam_core GTest::gtest_main)
  add_test(NAME core COMMAND test_core --gtest_output=xml:${results}/core.xml)
endif()
if(NOT DASLAM_PYTHON)
  return()
endif()

set(Python_FIND_UNVERSIONED_NAMES FIRST)  # ROS's python3, not the newest one installed
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
# From pip: Ubuntu 22.04's pybind11 is not safe with NumPy 2.
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 2.12 CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core ${binding_sources})
target_link_libraries(_core PRIVATE daslam_core)

if(SKBUILD)
  install(TARGETS _core DESTINATION daslam_native)
  return()
endif()

set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
install(TARGETS _core DESTINATION ${site_packages}/daslam_native)
install(DIRECTORY daslam_native DESTINATION ${site_packages}
        PATTERN __pycache__ EXCLUDE PATTERN *.so EXCLUDE)
install(FILES package.xml DESTINATION share/${PROJECT_NAME})

add_test(NAME pytest COMMAND ${Python_EXECUTABLE} -m pytest ${PROJECT_SOURCE_DIR}/test
                             --junit-xml=${results}/pytest.xml)
