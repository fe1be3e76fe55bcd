cmake_minimum_required(VERSION 3.16)
project(lookup LANGUAGES CXX)

find_package(metarnn 0.1 REQUIRED)
add_executable(lookup lookup.cpp)
target_link_libraries(lookup PRIVATE metarnn::metarnn)
