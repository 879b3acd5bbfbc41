cmake_minimum_required(VERSION 3.22)
project(daslam_env LANGUAGES NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

ament_python_install_package(${PROJECT_NAME})
foreach(node metrics_node scan_node sim_node slam_node watchdog_node)
  install(PROGRAMS ${PROJECT_NAME}/ros/${node}.py DESTINATION lib/${PROJECT_NAME} RENAME ${node})
endforeach()

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(pytest test TIMEOUT 1200)
endif()

ament_package()
