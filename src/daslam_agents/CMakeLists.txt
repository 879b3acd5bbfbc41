cmake_minimum_required(VERSION 3.22)
project(daslam_agents LANGUAGES NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

ament_python_install_package(${PROJECT_NAME})
foreach(node policy_node referee_node train_node)
  install(PROGRAMS ${PROJECT_NAME}/ros/${node}.py DESTINATION lib/${PROJECT_NAME} RENAME ${node})
endforeach()
install(PROGRAMS ${PROJECT_NAME}/__main__.py DESTINATION bin RENAME daslam)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(pytest test TIMEOUT 1200)
endif()

ament_package()
