# Built by pip (through scikit-build-core) and by colcon. It needs nothing from ROS.
cmake_minimum_required(VERSION 3.22)
project(daslam_native LANGUAGES CXX)

option(DASLAM_WERROR "Treat compiler warnings as errors" ON)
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
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)

# The -f flags let loops vectorise without changing any result.
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${DASLAM_WERROR}>:-Werror>
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(daslam_core STATIC ${core_sources})
target_include_directories(daslam_core PUBLIC core)
target_link_libraries(daslam_core PUBLIC Eigen3::Eigen Threads::Threads)

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core ${binding_sources})
target_link_libraries(_core PRIVATE daslam_core)

if(SKBUILD)
  install(TARGETS _core DESTINATION daslam_native)
else()
  set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
  install(TARGETS _core DESTINATION ${site_packages}/daslam_native)
  install(DIRECTORY daslam_native DESTINATION ${site_packages} PATTERN __pycache__ EXCLUDE)
  install(FILES package.xml DESTINATION share/${PROJECT_NAME})
endif()
